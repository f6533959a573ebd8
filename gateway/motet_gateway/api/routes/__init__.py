"""The routes that applications call. Each module makes one router."""
