# The made-up API that the examples in your-own-api.md use. Like a vendor's document, it has no `x-rust-` keys.
openapi: 3.1.0
info: {title: Library, version: 1.0.0}
servers:
  - url: https://library.example/api
paths:
  /books:
    get:
      operationId: listBooks
      parameters:
        - {name: page, in: query, schema: {type: integer, minimum: 1}}
        - {name: per_page, in: query, schema: {type: integer, maximum: 100}}
      responses:
        '200':
          description: One page of books
          content:
            application/json:
              schema:
                type: object
                required: [books, meta]
                properties:
                  books: {type: array, items: {$ref: '#/components/schemas/Book'}}
                  meta:
                    type: object
                    properties:
                      total: {type: integer}
  /books/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
    get:
      operationId: getBook
      responses:
        '200': {description: The book, content: {application/json: {schema: {$ref: '#/components/schemas/Book'}}}}
    put:
      operationId: replaceBook
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Book'}}}}
      responses:
        '204': {description: Stored}
  /books/{id}/file:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getFile
      responses:
        '200': {description: The text of the book, content: {application/epub+zip: {}}}
    put:
      operationId: putFile
      requestBody: {required: true, content: {application/epub+zip: {}}}
      responses:
        '204': {description: Stored}
  /arrivals:
    get:
      operationId: watchArrivals
      responses:
        '200': {description: The books that arrive today, content: {text/event-stream: {}}}
components:
  schemas:
    Book:
      type: object
      required: [id, title]
      properties:
        id: {type: string, format: uuid, readOnly: true}
        title: {type: string}
        price: {type: string, format: decimal}
        cover: {type: string, format: byte}
        due: {type: string, format: date-time, description: 'Local time, with no offset'}
