overlay: 1.0.0
info: {title: An idempotency key for new notes, version: '1'}
actions:
  - target: $.paths['/notes'].post.parameters[?@.name == 'idempotency-key']
    update: {x-rust-idempotency-key: true}
