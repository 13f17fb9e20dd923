from typer_app.report.privacy import Breakdowns as Breakdowns
