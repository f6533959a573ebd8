# Builds the image and tries it. A push to main, or a tag such as v0.1.0, also publishes it.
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
        if: github.event_name == 'push'
        uses: docker/metadata-action@v5
        with:
          images: ghcr.io/${{ github.repository }}
          tags: |
            type=ref,event=branch
            type=semver,pattern={{version}}

      - name: Publish the image that was tried
        if: github.event_name == 'push'
        env:
          TAGS: ${{ steps.image.outputs.tags }}
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          for tag in $TAGS; do
              docker tag motet:local "$tag"
              docker push "$tag"
          done
