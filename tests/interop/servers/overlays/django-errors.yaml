overlay: 1.0.0
info: {title: The errors that drf-spectacular does not declare, version: '1'}
actions:
  - target: $.paths['/api/books/'].post.responses
    update:
      '400':
        description: The messages for each field.
        content:
          application/json:
            schema: {type: object, additionalProperties: {type: array, items: {type: string}}}
