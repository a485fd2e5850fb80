# The benchmark generates a crate from this, for features that the Memory Stores API does not use.
openapi: 3.0.3
info: {title: Bench Features, version: 1.0.0}
servers: [{url: 'https://api.example.com'}]
security: [{bearer: []}]

paths:
  /events:
    get:
      operationId: list_events
      responses:
        '200':
          description: The events.
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Event'}}

  /people/cursor:
    get:
      operationId: people_by_cursor
      x-rust-paging: {items: data, next: cursor, cursor: at}
      parameters: [{name: at, in: query, schema: {type: string}}]
      responses: {'200': {$ref: '#/components/responses/People'}}

  /people/last:
    get:
      operationId: people_by_last
      x-rust-paging: {items: data, last: id, cursor: at}
      parameters: [{name: at, in: query, schema: {type: string}}]
      responses: {'200': {$ref: '#/components/responses/People'}}

  /people/offset:
    get:
      operationId: people_by_offset
      x-rust-paging: {items: data, offset: at}
      parameters: [{name: at, in: query, schema: {type: integer}}]
      responses: {'200': {$ref: '#/components/responses/People'}}

  /people/number:
    get:
      operationId: people_by_number
      x-rust-paging: {items: data, page: at}
      parameters: [{name: at, in: query, schema: {type: integer}}]
      responses: {'200': {$ref: '#/components/responses/People'}}

  /people/url:
    get:
      operationId: people_by_url
      x-rust-paging: {items: data, next-url: url}
      responses: {'200': {$ref: '#/components/responses/People'}}

  /people/link:
    get:
      operationId: people_by_link
      x-rust-paging: {items: data, link-header: true}
      responses: {'200': {$ref: '#/components/responses/People'}}

  /forms:
    post:
      operationId: submit_form
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [name, amount]
              properties:
                name: {type: string}
                amount: {type: integer}
                metadata: {type: object, additionalProperties: {type: string}}
            encoding:
              metadata: {style: deepObject, explode: true}
      responses:
        '200': {$ref: '#/components/responses/Receipt'}

  /uploads:
    post:
      operationId: upload_file
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [purpose, file]
              properties:
                purpose: {type: string}
                file: {type: string, format: binary}
      responses:
        '200': {$ref: '#/components/responses/Receipt'}

  /receipts:
    get:
      operationId: watch_receipts
      responses:
        '200':
          description: A stream of events.
          content:
            text/event-stream:
              schema: {$ref: '#/components/schemas/Receipt'}

  /archive:
    get:
      operationId: get_archive
      responses:
        '200': {description: The bytes., content: {application/octet-stream: {}}}
    put:
      operationId: put_archive
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        '200': {$ref: '#/components/responses/Receipt'}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}

  responses:
    People:
      description: One page.
      content:
        application/json:
          schema:
            type: object
            required: [data]
            properties:
              data: {type: array, items: {$ref: '#/components/schemas/Person'}}
              cursor: {type: string, nullable: true}
              url: {type: string, nullable: true}

    Receipt:
      description: What arrived.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Receipt'}

  schemas:
    Receipt:
      type: object
      required: [digest]
      properties:
        digest: {type: string}

    Event:
      oneOf:
        - $ref: '#/components/schemas/Comment'
        - $ref: '#/components/schemas/Payment'
        - $ref: '#/components/schemas/Attachment'
        - $ref: '#/components/schemas/Transfer'

    Comment:
      type: object
      required: [id, created_at, author, text, mentions]
      properties:
        id: {type: string}
        created_at: {type: string, format: date-time}
        author: {$ref: '#/components/schemas/Person'}
        text: {type: string}
        mentions: {type: array, items: {type: string}}

    Payment:
      type: object
      required: [id, created_at, amount, currency, payer]
      properties:
        id: {type: string}
        created_at: {type: string, format: date-time}
        amount: {type: integer}
        currency: {type: string}
        payer: {$ref: '#/components/schemas/Payer'}

    Attachment:
      type: object
      required: [id, created_at, author, file_name, size]
      properties:
        id: {type: string}
        created_at: {type: string, format: date-time}
        author: {$ref: '#/components/schemas/Person'}
        file_name: {type: string}
        size: {type: integer}

    Transfer:
      type: object
      required: [id, created_at, from, to]
      properties:
        id: {type: string}
        created_at: {type: string, format: date-time}
        from: {$ref: '#/components/schemas/Person'}
        to: {$ref: '#/components/schemas/Person'}
        note: {type: string}

    Payer:
      description: A person's id, or the person in full.
      oneOf:
        - type: string
        - $ref: '#/components/schemas/Person'

    Person:
      type: object
      required: [id, name]
      properties:
        id: {type: string}
        name: {type: string}
