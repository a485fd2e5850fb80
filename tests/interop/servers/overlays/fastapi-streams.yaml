overlay: 1.0.0
info: {title: What the FastAPI app streams, version: '1'}
actions:
  - target: $.paths['/download'].get.responses['200'].content['application/json']
    remove: true
  - target: $.paths['/download'].get.responses['200'].content
    update:
      application/octet-stream: {}
  - target: $.paths['/named-events'].get.responses['200'].content['text/event-stream']
    update:
      x-rust-final-marker: '[DONE]'
      itemSchema:
        properties:
          data: {contentSchema: {$ref: '#/components/schemas/Item'}}
