project:
  type: book
  execute-dir: project
  pre-render: _quarto.py prepare # writes the scripts and styles in _kdelib/
  post-render: _quarto.py finish # lets the pages work when opened from disk

book:
  title: "Seeing Through the Dots"
  subtitle: "Overplotting, densities, transforms and clusters, in figures you can move"
  author: "The kdelib authors"
  page-footer: "Text under CC BY 4.0. Code under the MIT licence. [All notices](/licences.txt)."
  sidebar:
    style: docked
  chapters:
    - index.qmd
    - chapters/overplotting.qmd
    - chapters/kernels.qmd
    - chapters/bandwidth.qmd
    - chapters/pitfalls.qmd
    - chapters/comparing.qmd
    - chapters/transforms.qmd
    - chapters/clustering.qmd
    - chapters/modes.qmd
    - chapters/case-study.qmd
    - chapters/your-data.qmd
  appendices:
    - chapters/teaching.qmd
    - chapters/glossary.qmd
    - chapters/reference.qmd
    - chapters/data.qmd
    - chapters/references.qmd

# Links and controls take the accent. Each other colour has one meaning in every figure.
colors:
  accent: "#1560bd"
  data: "#475569"
  kernel: "#b84a06"
  estimate: "#1560bd"
  truth: "#08795a"
  focus: "#b3267c"

solutions: true # false leaves out the solutions to the exercises
live: true # readers can edit and run the code; this publishes the data that it reads

bibliography: references.bib
lang: en-GB
quarto-required: ">=1.9.0 <1.11.0" # kdelib relies on their internals
jupyter: python3
execute: # either would serve stale figures after an edit to kdelib or the data
  freeze: false
  daemon: false
keep-hidden: true # hands hidden cells to the filter, which keeps them for notebooks only
filters:
  - at: pre-ast
    path: _kdelib/book.lua

format:
  html:
    theme:
      light: [_kdelib/colors.scss, _kdelib/book.scss, _kdelib/light.scss]
      dark: [_kdelib/colors.scss, _kdelib/book.scss, _kdelib/dark.scss]
    respect-user-color-scheme: true
    highlight-style: a11y
    html-math-method: mathml
    code-fold: true
    code-copy: true
    number-depth: 2
    toc-depth: 2
    grid:
      body-width: 760px
      gutter-width: 2.2rem
      sidebar-width: 260px
      margin-width: 220px
