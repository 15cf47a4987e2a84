# Checks and builds the book on every pull request, and publishes it from main.
# Once, in the repository's Settings → Pages, set the source to GitHub Actions.
name: Publish

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: publish-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Lint and test, where the repository has tests
        if: hashFiles('.ci/run') != ''
        run: bash .ci/run
      - name: Install
        run: python -m pip install -r requirements.txt
      - name: Build, which runs every chapter and checks every figure
        run: kdelib render --site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _book

  deploy:
    if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
