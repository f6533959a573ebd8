apiVersion: v2
name: motet
description: Self-hosted translation of spoken dialogue
version: 0.1.0
appVersion: 0.1.0
