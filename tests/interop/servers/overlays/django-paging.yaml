overlay: 1.0.0
info: {title: How the Django app pages, version: '1'}
actions:
  # The three listings share one schema, which lacks what only some of them send.
  - target: $.components.schemas.PaginatedItemList.properties
    update:
      count: {type: integer}
  # Django answers 404 past the last page, so the count has to end the listing.
  - target: $.paths['/api/by-page/'].get
    update:
      x-rust-paging: {items: results, page: page, total: count}
  - target: $.paths['/api/by-offset/','/api/by-cursor/'].get
    update:
      x-rust-paging: {items: results, next-url: next}
