overlay: 1.0.0
info: {title: How the FastAPI app pages, version: '1'}
actions:
  - target: $.paths['/items/by-offset'].get
    update:
      x-rust-paging: {offset: skip, size: limit}
  - target: $.paths['/items/by-page'].get
    update:
      x-rust-paging: {items: items, page: page, total: total}
  - target: $.paths['/items/by-link'].get
    update:
      x-rust-paging: {link-header: true}
