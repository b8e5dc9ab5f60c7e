# In the repository's settings, set Pages > Source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# An older run must not publish after a newer one.
concurrency:
  group: pages-${{ github.ref }}

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # A pull request is checked out as a merge, whose first parent is the branch that it goes into.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install the measurepress that requirements.txt names
        run: |
          pip install -r requirements.txt "choreographer>=1.2,<2"
          command -v measurepress || { echo "Name measurepress in requirements.txt"; exit 1; }

      # This comes before the check, so that a pull request that fails still has its report.
      - name: List the published values that change
        if: github.event_name == 'pull_request'
        run: measurepress diff HEAD^1 >> "$GITHUB_STEP_SUMMARY"
      # Results are measured on your machine and committed. A stale one fails here.
      - if: github.event_name == 'pull_request'
        run: measurepress check

      - if: github.event_name != 'pull_request'
        run: measurepress build --no-measure
      - if: github.event_name != 'pull_request'
        uses: actions/upload-pages-artifact@v5
        with:
          path: site

  # Only this job may publish, and it runs none of the project's code.
  deploy:
    if: github.event_name != 'pull_request'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
