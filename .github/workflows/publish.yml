# Publishes the book. Once, under Settings > Pages, set the source to GitHub Actions. See docs/publishing.md.
name: Publish

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - name: Build the book
        env:
          WHEEL: ${{ vars.WHEEL }}
        run: |
          options=(--repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY")
          if [ -d posted ]; then options+=(--wheel "$WHEEL" --posted posted/*.ipynb); fi
          python3 start.py site build/site "${options[@]}"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site
      - name: Put it on the gh-pages branch, from which Colab opens the notebooks
        working-directory: build/site
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git init --quiet --initial-branch gh-pages
          git add --all
          git -c user.name=Publish -c user.email= commit --quiet --message "The book at $GITHUB_SHA"
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" gh-pages

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
