"""The manual as a site: `make docs`. Its source is the whole repository, so links work in both."""

from potion_envs import __version__

project, release = "Potion Zoo", __version__
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx_external_toc"]
include_patterns = ["*.md", "docs/**.md", "docs/*.rst", "notebooks/*.ipynb"]
exclude_patterns = [".*", "site", "jupyter_execute"]
external_toc_path = "docs/_toc.yml"
myst_heading_anchors = 4
nb_execution_mode = "off"  # they are stored with their outputs
default_role = "code"
html_theme = "furo"
html_show_copyright = False
html_static_path = ["_static"]
html_css_files = ["tables.css"]
