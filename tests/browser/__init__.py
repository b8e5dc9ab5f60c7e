"""Pages as readers meet them in Chromium. It is a package so that its tests share one browser."""
