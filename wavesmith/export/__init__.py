"""From bundles to a C library. `c/` holds the launcher, which is copied; the dispatch is printed from the manifests."""
