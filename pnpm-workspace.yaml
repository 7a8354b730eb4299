packages:
  - packages/*
  - apps/*

allowBuilds:
  node: true
  esbuild: false
  "@anthropic-ai/claude-code": false
