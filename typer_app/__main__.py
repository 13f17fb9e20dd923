from typer_app.cli import main

main()
