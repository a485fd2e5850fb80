overlay: 1.0.0
info: {title: Link the checkout's runtime, version: '1'}
actions:
  - target: $
    update:
      # From target/interop-servers/NAME.
      x-rust-crate: {runtime: {path: ../../../codegen/runtime}}
