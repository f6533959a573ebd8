# Builds the image and tries it. A push to main, or a tag such as v0.1.0, also publishes it
# to the host in the repository's variable REGISTRY, if that is set.
name: image

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: image-${{ github.ref }}

jobs:
  image:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Build
        run: docker compose build trainer

      - name: Train a small model, and translate with the fleet
        run: |
          docker compose run --rm trainer \
              train --pair zh-en --corpus phrasebook --preset quick --out /models
          docker compose up --wait --wait-timeout 600 gateway
          docker compose exec -T gateway motet status
          curl --fail-with-body 127.0.0.1:5000/translate \
              --json '{"q": "谢谢。", "source": "zh", "target": "en"}' | grep -i thank

      - name: Show the logs
        if: failure()
        run: docker compose logs

      - id: image
        if: github.event_name == 'push' && vars.REGISTRY
        uses: docker/metadata-action@v5
        with:
          images: ${{ vars.REGISTRY }}/${{ github.repository }}
          tags: |
            type=ref,event=branch
            type=semver,pattern={{version}}

      - name: Publish the image that was tried
        if: github.event_name == 'push' && vars.REGISTRY
        env:
          TAGS: ${{ steps.image.outputs.tags }}
          REGISTRY: ${{ vars.REGISTRY }}
          ACCOUNT: ${{ vars.REGISTRY_USER || github.actor }}
          TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
        run: |
          docker login "$REGISTRY" --username "$ACCOUNT" --password-stdin <<<"$TOKEN"
          for tag in $TAGS; do
              docker tag motet:local "$tag"
              docker push "$tag"
          done
