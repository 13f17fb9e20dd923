# The site's look. `scorecard build` writes the pages into docs_dir and builds them with this.
site_name: Speech recognition scorecards
# site_url: https://example.org/scorecards/   # gives the feed absolute links
docs_dir: .scorecard/docs
site_dir: site

theme:
  name: material
  variant: classic # read by Zensical only
  font: false # web fonts would come from another host
  icon:
    logo: material/waveform
  # logo: logo.svg   # a file in site-custom/files/
  features:
    - navigation.tabs
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: white # a name, or your exact colour in quotes: "#0b5fff"
      toggle:
        icon: material/weather-night
        name: Switch to dark mode
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: black
      toggle:
        icon: material/weather-sunny
        name: Switch to light mode

nav:
  - Overview: index.md
  - Rankings: test-sets/index.md
  - Archive: archive/index.md
  - How to read a scorecard: guide/index.md

# The pages need everything from here on.
extra_css:
  - assets/scorecard/site.css
extra_javascript:
  - assets/scorecard/site.js
extra_templates:
  - 404.html
exclude_docs: "!.*" # publishes dotfiles, such as .htaccess
extra:
  generator: false
  polyfills:
    - assets/scorecard/iframe-worker.js # lets search work from a folder
plugins:
  - search:
      separator: '[\s,;:!?()\[\]"/]+|\.(?!\d)|(?<![\d\\])-|-(?!\d)' # keeps dates and versions whole
  - offline
markdown_extensions:
  - tables
validation:
  nav:
    omitted_files: ignore
