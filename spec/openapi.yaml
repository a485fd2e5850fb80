# The only input of `cargo xtask generate`. docs/spec-reference.md explains the x-rust- keys.
openapi: 3.0.3

info:
  title: Anthropic Memory Stores
  version: '2026-10-21'
  description: |
    An unofficial client for Anthropic's Memory Stores API. A store holds text files, called
    memories, that an agent keeps from one session to the next. Every change to a memory leaves
    a version behind.

    It is checked against the official Python SDK and a local fake. It has not been tested
    against the live service.

x-rust-crate:
  name: anthropic-memory-stores
  version: 0.3.0
  description: An unofficial typed client for Anthropic's Memory Stores API
  keywords: [anthropic, claude, memory, api-client, openapi]
  license: MIT OR Apache-2.0
  # `cargo package` needs a version. An upper bound would keep Cargo from loading the workspace,
  # and so from running the generator, after the runtime's version rises.
  runtime: {path: ../codegen/runtime, version: '>=0.3'}

x-rust-environment:
  credential: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN]
  base-url: ANTHROPIC_BASE_URL
  headers: ANTHROPIC_CUSTOM_HEADERS

x-rust-errors:
  detail: error
  code: /error/type
  message: /error/message
  request-id: /request_id
  request-id-header: request-id
  permanent: [memory_path_conflict_error, memory_precondition_failed_error]
  transient-when-empty: {memory_path_conflict_error: /error/conflicting_memory_id}
  retry-statuses: [409]
  retry-header: x-should-retry

servers:
  - url: https://api.anthropic.com

security:
  - bearer: []

paths:
  # ---------------------------------------------------------------- Stores

  /v1/memory_stores:
    parameters: &common-headers
      - $ref: '#/components/parameters/Version'
      - $ref: '#/components/parameters/Beta'
      - $ref: '#/components/parameters/Workspace'

    get:
      operationId: list_memory_stores
      summary: Lists the workspace's stores, newest first.
      description: There is no filter on metadata, so to find a store by a tag, read the whole list.
      x-rust-paging:
        items: data
        next: next_page
        cursor: page
        size: limit
        windows: &by-creation-time
          field: created_at
          from: created_at[gte]
          to: created_at[lte]
      parameters:
        - $ref: '#/components/parameters/CreatedFrom'
        - $ref: '#/components/parameters/CreatedUntil'
        - name: include_archived
          in: query
          description: Whether archived stores are listed too.
          schema: {type: boolean, default: false}
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Page'
      responses:
        '200':
          description: One page of stores.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MemoryStorePage'}
        default: {$ref: '#/components/responses/Failure'}

    post:
      operationId: create_memory_store
      summary: Creates an empty store.
      description: Names need not be unique, so calling this twice makes two stores.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: &store-name
                  type: string
                  description: A label for people, with no control characters.
                  minLength: 1
                  maxLength: 255
                  example: Preferences
                description:
                  type: string
                  description: What the store is for. The agent reads this.
                  maxLength: 1024
                metadata:
                  type: object
                  description: Your own tags, which the agent never sees. A key has 1 to 64 characters.
                  maxProperties: 16
                  additionalProperties: {type: string, maxLength: 512}
      responses:
        '200': {$ref: '#/components/responses/Store'}
        default: {$ref: '#/components/responses/Failure'}

  /v1/memory_stores/{memory_store_id}:
    parameters: &in-store
      - $ref: '#/components/parameters/Store'
      - $ref: '#/components/parameters/Version'
      - $ref: '#/components/parameters/Beta'
      - $ref: '#/components/parameters/Workspace'

    get:
      operationId: get_memory_store
      summary: Fetches one store, archived or not.
      responses:
        '200': {$ref: '#/components/responses/Store'}
        default: {$ref: '#/components/responses/Failure'}

    post:
      operationId: update_memory_store
      summary: Changes a store's name, description or metadata.
      description: Set at least one of them; the others stay as they are. An archived store refuses.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: *store-name
                description:
                  type: string
                  nullable: true
                  description: The new description. An empty string or null clears it.
                  maxLength: 1024
                metadata:
                  type: object
                  description: |
                    A patch: a string sets its key, null deletes it, and other keys stay.
                    At most 16 keys may remain afterwards.
                  additionalProperties: {type: string, nullable: true, maxLength: 512}
      responses:
        '200': {$ref: '#/components/responses/Store'}
        default: {$ref: '#/components/responses/Failure'}

    delete:
      operationId: delete_memory_store
      summary: Deletes a store for good, with all its memories and versions.
      responses:
        '200':
          description: The store is gone.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeletedMemoryStore'}
        default: {$ref: '#/components/responses/Failure'}

  /v1/memory_stores/{memory_store_id}/archive:
    parameters: *in-store

    post:
      operationId: archive_memory_store
      summary: Archives a store. This cannot be undone.
      description: |
        Afterwards the store and its memories take no updates, and no memory can be added.
        Reading, deleting and redacting go on working. Archiving again changes nothing.
      x-rust-idempotent: true
      responses:
        '200': {$ref: '#/components/responses/Store'}
        default: {$ref: '#/components/responses/Failure'}

  # -------------------------------------------------------------- Memories

  /v1/memory_stores/{memory_store_id}/memories:
    parameters: *in-store

    get:
      operationId: list_memories
      summary: Lists a store's memories, in a stable order that the server picks.
      x-rust-paging:
        items: data
        next: next_page
        cursor: page
        size: limit
        size-caps: &smaller-when-full
          - {parameter: view, value: full, maximum: 20}
      parameters:
        - name: path_prefix
          in: query
          description: |
            Keeps only memories under this folder, such as `/notes/`. It must end in a slash.
            It is part of the URL, so it should hold nothing secret.
          schema: {type: string}
        - name: depth
          in: query
          description: |
            With 1, only direct children are listed and each subfolder appears as a prefix.
            For the whole subtree leave it unset: the server may refuse 0 beside `path_prefix`.
          schema: {type: integer, format: int32, minimum: 0, maximum: 1}
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/BasicView'
      responses:
        '200':
          description: One page of memories and prefixes.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MemoryPage'}
        default: {$ref: '#/components/responses/Failure'}

    post:
      operationId: create_memory
      summary: Adds a memory to a store.
      description: |
        It never overwrites. If another memory has this path, or a path above or below it,
        the call fails with `memory_path_conflict_error`. A store holds up to 10,000 memories.
      parameters:
        - $ref: '#/components/parameters/BasicView'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [path, content]
              properties:
                path: &memory-path
                  type: string
                  description: |
                    Where the memory lives: a slash before each of 1 to 20 segments, in Unicode NFC.
                    Case matters. No segment is `.` or `..`, or holds a control or format character.
                  minLength: 2
                  maxLength: 1024
                  x-rust-max-bytes: 1024
                  pattern: ^(/[^/]+)+$
                  example: /notes.md
                content: &memory-content
                  type: string
                  description: The memory's whole text, which may be empty.
                  x-rust-max-bytes: 102400
                  example: Prefers short answers.
      responses:
        '200': {$ref: '#/components/responses/Memory'}
        default: {$ref: '#/components/responses/Failure'}

  /v1/memory_stores/{memory_store_id}/memories/{memory_id}:
    parameters:
      - $ref: '#/components/parameters/Store'
      - name: memory_id
        in: path
        required: true
        description: The memory.
        schema: {$ref: '#/components/schemas/MemoryId'}
      - $ref: '#/components/parameters/Version'
      - $ref: '#/components/parameters/Beta'
      - $ref: '#/components/parameters/Workspace'

    get:
      operationId: get_memory
      summary: Fetches one memory with its content.
      parameters:
        - $ref: '#/components/parameters/FullView'
      responses:
        '200': {$ref: '#/components/responses/Memory'}
        default: {$ref: '#/components/responses/Failure'}

    post:
      operationId: update_memory
      summary: Replaces a memory's content, moves it, or both.
      description: |
        Set `content`, `path` or both. The id stays the same. An update that changes nothing
        succeeds and adds no version.
      parameters:
        - $ref: '#/components/parameters/BasicView'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                content: *memory-content
                path: *memory-path
                precondition: {$ref: '#/components/schemas/Precondition'}
      responses:
        '200': {$ref: '#/components/responses/Memory'}
        default: {$ref: '#/components/responses/Failure'}

    delete:
      operationId: delete_memory
      summary: Deletes a memory. Its versions remain.
      parameters:
        - name: expected_content_sha256
          in: query
          description: |
            Deletes only if the content still has this hash. Otherwise the call fails with
            `memory_precondition_failed_error`.
          schema: &sha256
            type: string
            minLength: 64
            maxLength: 64
            pattern: ^[a-f0-9]{64}$
      responses:
        '200':
          description: The memory is gone.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeletedMemory'}
        default: {$ref: '#/components/responses/Failure'}

  # -------------------------------------------------------------- Versions

  /v1/memory_stores/{memory_store_id}/memory_versions:
    parameters: *in-store

    get:
      operationId: list_memory_versions
      summary: Lists the changes to a store's memories, newest first.
      description: Versions are kept for 30 days or more.
      x-rust-paging:
        items: data
        next: next_page
        cursor: page
        size: limit
        size-caps: *smaller-when-full
        windows: *by-creation-time
      parameters:
        - name: memory_id
          in: query
          description: Keeps only this memory's history, which outlives the memory.
          schema: {$ref: '#/components/schemas/MemoryId'}
        - name: operation
          in: query
          description: Keeps only this kind of change.
          schema: {$ref: '#/components/schemas/MemoryOperation'}
        - name: api_key_id
          in: query
          description: Keeps only changes made with this API key.
          schema: {type: string}
        - name: session_id
          in: query
          description: Keeps only changes made by this agent session.
          schema: {type: string}
        - name: service_account_id
          in: query
          description: Keeps only changes made by this service account.
          schema: {type: string}
        - $ref: '#/components/parameters/CreatedFrom'
        - $ref: '#/components/parameters/CreatedUntil'
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Page'
        - $ref: '#/components/parameters/BasicView'
      responses:
        '200':
          description: One page of versions.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MemoryVersionPage'}
        default: {$ref: '#/components/responses/Failure'}

  /v1/memory_stores/{memory_store_id}/memory_versions/{memory_version_id}:
    parameters: &at-version
      - $ref: '#/components/parameters/Store'
      - name: memory_version_id
        in: path
        required: true
        description: The version.
        schema: {$ref: '#/components/schemas/MemoryVersionId'}
      - $ref: '#/components/parameters/Version'
      - $ref: '#/components/parameters/Beta'
      - $ref: '#/components/parameters/Workspace'

    get:
      operationId: get_memory_version
      summary: Fetches one version with its content.
      parameters:
        - $ref: '#/components/parameters/FullView'
      responses:
        '200': {$ref: '#/components/responses/Version'}
        default: {$ref: '#/components/responses/Failure'}

  /v1/memory_stores/{memory_store_id}/memory_versions/{memory_version_id}/redact:
    parameters: *at-version

    post:
      operationId: redact_memory_version
      summary: Erases a version's content, path, hash and size, and keeps who made it and when.
      description: A memory's current version cannot be redacted. Update or delete the memory first.
      x-rust-idempotent: true
      responses:
        '200': {$ref: '#/components/responses/Version'}
        default: {$ref: '#/components/responses/Failure'}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: An API key or a short-lived access token.

  parameters:
    Version:
      name: anthropic-version
      in: header
      required: true
      description: The version of the API that this document describes.
      schema: {type: string, enum: ['2026-10-21']}

    Beta:
      name: anthropic-beta
      in: header
      description: Turns on a beta feature.
      x-rust-name: beta
      x-rust-client-wide: true
      x-rust-exactly-one-of: [agent-memory-2026-07-22, managed-agents-2026-04-01]
      x-rust-with-provider: [oauth-2025-04-20]
      schema:
        type: array
        items: {$ref: '#/components/schemas/AnthropicBeta'}

    Workspace:
      name: anthropic-workspace-id
      in: header
      description: |
        The workspace to act in, as `wrkspc_...`. A credential that spans workspaces needs it.
        One that belongs to a single workspace can only name that one.
      x-rust-name: workspace_id
      x-rust-client-wide: true
      schema: {type: string}

    Store:
      name: memory_store_id
      in: path
      required: true
      description: The store.
      schema: {$ref: '#/components/schemas/MemoryStoreId'}

    CreatedFrom:
      name: created_at[gte]
      in: query
      description: Keeps only what was created at this time or later.
      schema: {type: string, format: date-time}

    CreatedUntil:
      name: created_at[lte]
      in: query
      description: Keeps only what was created at this time or earlier.
      schema: {type: string, format: date-time}

    Limit:
      name: limit
      in: query
      description: The size of a page. It does not cap the length of a whole listing.
      schema: {type: integer, format: int32, minimum: 1, maximum: 100, default: 20}

    Page:
      name: page
      in: query
      description: Where to go on from, as an earlier page's `next_page` gave it.
      schema: {type: string}

    BasicView:
      name: view
      in: query
      description: Whether the reply carries content. Unless this is `full`, it does not.
      schema: {$ref: '#/components/schemas/MemoryView'}

    FullView:
      name: view
      in: query
      description: Whether the reply carries content. Unless this is `basic`, it does.
      schema: {$ref: '#/components/schemas/MemoryView'}

  responses:
    Store:
      description: The store as it now is.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/MemoryStore'}

    Memory:
      description: The memory as it now is.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Memory'}

    Version:
      description: The version as it now is.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/MemoryVersion'}

    Failure:
      description: Any 4xx or 5xx.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/ErrorResponse'}

  schemas:
    # -------------------------------------------------------------- Stores

    MemoryStoreId:
      type: string
      description: Identifies a store.
      example: memstore_01Abc

    MemoryStore:
      type: object
      description: A named collection of memories in one workspace.
      required: [type, id, name, created_at, updated_at]
      properties:
        type: {type: string, enum: [memory_store]}
        id: {$ref: '#/components/schemas/MemoryStoreId'}
        name:
          type: string
          description: A label for people. Several stores can share one.
        description:
          type: string
          description: What the store is for, as the agent reads it.
          default: ''
        metadata:
          type: object
          description: Your own tags, such as the end user whom the store serves.
          additionalProperties: {type: string}
          default: {}
        created_at:
          type: string
          format: date-time
          description: When it was created.
        updated_at:
          type: string
          format: date-time
          description: When it was last updated or archived. Writing a memory does not count.
        archived_at:
          type: string
          format: date-time
          nullable: true
          description: When it was archived, if it was.

    MemoryStorePage:
      type: object
      description: One page of stores.
      properties:
        data:
          type: array
          description: The stores, newest first.
          items: {$ref: '#/components/schemas/MemoryStore'}
        next_page: &next-page
          type: string
          nullable: true
          description: The cursor of the next page. Only its absence marks the end; a short page does not.

    DeletedMemoryStore:
      type: object
      description: Confirms that a store was deleted.
      required: [type, id]
      properties:
        type: {type: string, enum: [memory_store_deleted]}
        id: {$ref: '#/components/schemas/MemoryStoreId'}

    # ------------------------------------------------------------ Memories

    MemoryId:
      type: string
      description: Identifies a memory, whatever its path becomes.
      example: mem_01Def

    MemoryView:
      type: string
      description: How much of a memory or version to return. With `full`, a page holds 20 items at most.
      enum: [basic, full]

    Memory:
      type: object
      description: One text file in a store.
      required:
        - type
        - id
        - memory_store_id
        - memory_version_id
        - path
        - content_sha256
        - content_size_bytes
        - created_at
        - updated_at
      properties:
        type: {type: string, enum: [memory]}
        id: {$ref: '#/components/schemas/MemoryId'}
        memory_store_id: {$ref: '#/components/schemas/MemoryStoreId'}
        memory_version_id:
          description: Its current version.
          allOf: [{$ref: '#/components/schemas/MemoryVersionId'}]
        path:
          type: string
          description: Where it lives. No other memory in the store has this path.
        content:
          type: string
          nullable: true
          description: Its text, in the `full` view only.
        content_sha256:
          type: string
          description: The SHA-256 of its text as UTF-8, in lower-case hex.
        content_size_bytes:
          type: integer
          format: int32
          description: The length of its text as UTF-8.
        created_at:
          type: string
          format: date-time
          description: When it was created.
        updated_at:
          type: string
          format: date-time
          description: When it last changed.

    MemoryPrefix:
      type: object
      description: A folder, which stands for all memories below it when `depth` is 1.
      required: [type, path]
      properties:
        type: {type: string, enum: [memory_prefix]}
        path:
          type: string
          description: Ends in a slash. Pass it as `path_prefix` to look inside.

    MemoryListItem:
      description: An entry in a listing of memories.
      discriminator:
        propertyName: type
        mapping:
          memory: '#/components/schemas/Memory'
          memory_prefix: '#/components/schemas/MemoryPrefix'
      oneOf:
        - $ref: '#/components/schemas/Memory'
        - $ref: '#/components/schemas/MemoryPrefix'

    MemoryPage:
      type: object
      description: One page of memories and folders.
      properties:
        data:
          type: array
          description: The entries. They are not always sorted by path.
          items: {$ref: '#/components/schemas/MemoryListItem'}
        next_page: *next-page

    DeletedMemory:
      type: object
      description: Confirms that a memory was deleted.
      required: [type, id]
      properties:
        type: {type: string, enum: [memory_deleted]}
        id: {$ref: '#/components/schemas/MemoryId'}

    Precondition:
      description: |
        What must hold for an update to go ahead. If it does not, the call fails with
        `memory_precondition_failed_error`, unless the memory already is as the update asks.
      discriminator:
        propertyName: type
        mapping:
          content_sha256: '#/components/schemas/ContentSha256Precondition'
      oneOf:
        - $ref: '#/components/schemas/ContentSha256Precondition'

    ContentSha256Precondition:
      type: object
      description: Holds while the memory's content is the one that you read.
      required: [type, content_sha256]
      properties:
        type: {type: string, enum: [content_sha256]}
        content_sha256:
          <<: *sha256
          description: The hash that the memory had when you read it.

    # ------------------------------------------------------------ Versions

    MemoryVersionId:
      type: string
      description: Identifies a version of a memory.
      example: memver_01Ghi

    MemoryOperation:
      type: string
      description: The kind of change that made a version. A move counts as `modified`.
      enum: [created, modified, deleted]

    MemoryVersion:
      type: object
      description: A memory as one change left it.
      required: [type, id, memory_id, memory_store_id, operation, created_at]
      properties:
        type: {type: string, enum: [memory_version]}
        id: {$ref: '#/components/schemas/MemoryVersionId'}
        memory_id: {$ref: '#/components/schemas/MemoryId'}
        memory_store_id: {$ref: '#/components/schemas/MemoryStoreId'}
        operation: {$ref: '#/components/schemas/MemoryOperation'}
        created_at:
          type: string
          format: date-time
          description: When the change was made.
        path:
          type: string
          nullable: true
          description: The memory's path at the time, unless redacted.
        content:
          type: string
          nullable: true
          description: The text, in the `full` view only. A deletion or a redacted version has none.
        content_sha256:
          type: string
          nullable: true
          description: The hash of the text. A deletion or a redacted version has none.
        content_size_bytes:
          type: integer
          format: int32
          nullable: true
          description: The length of the text as UTF-8. A deletion or a redacted version has none.
        created_by:
          description: Who made the change, if known.
          oneOf:
            - $ref: '#/components/schemas/Actor'
            # In OpenAPI 3.0.3, `nullable` only widens the `type` beside it, so null needs a member.
            - &only-null {type: object, nullable: true, enum: [null]}
        redacted_at:
          type: string
          format: date-time
          nullable: true
          description: When it was redacted. Look here to tell whether it was.
        redacted_by:
          description: Who redacted it, if anyone did.
          oneOf: [{$ref: '#/components/schemas/Actor'}, *only-null]

    MemoryVersionPage:
      type: object
      description: One page of versions.
      properties:
        data:
          type: array
          description: The versions, newest first.
          items: {$ref: '#/components/schemas/MemoryVersion'}
        next_page: *next-page

    Actor:
      description: Whoever made a change.
      discriminator:
        propertyName: type
        mapping:
          api_actor: '#/components/schemas/ApiActor'
          session_actor: '#/components/schemas/SessionActor'
          user_actor: '#/components/schemas/UserActor'
          service_account_actor: '#/components/schemas/ServiceAccountActor'
      oneOf:
        - $ref: '#/components/schemas/ApiActor'
        - $ref: '#/components/schemas/SessionActor'
        - $ref: '#/components/schemas/UserActor'
        - $ref: '#/components/schemas/ServiceAccountActor'

    ApiActor:
      type: object
      description: A program with an API key.
      required: [type, api_key_id]
      properties:
        type: {type: string, enum: [api_actor]}
        api_key_id: {type: string, minLength: 1, description: 'The id of the key, as `apikey_...`.'}

    SessionActor:
      type: object
      description: An agent at work in a session.
      required: [type, session_id]
      properties:
        type: {type: string, enum: [session_actor]}
        session_id: {type: string, minLength: 1, description: 'The session, as `sesn_...`.'}

    UserActor:
      type: object
      description: A person.
      required: [type, user_id]
      properties:
        type: {type: string, enum: [user_actor]}
        user_id: {type: string, minLength: 1, description: 'The user, as `user_...`.'}

    ServiceAccountActor:
      type: object
      description: A program that acts as a service account.
      required: [type, service_account_id]
      properties:
        type: {type: string, enum: [service_account_actor]}
        service_account_id: {type: string, minLength: 1, description: 'The account, as `svac_...`.'}

    # -------------------------------------------------------------- Errors

    ErrorResponse:
      type: object
      description: The body of every failed call.
      required: [type, error]
      properties:
        type: {type: string, enum: [error]}
        error: {$ref: '#/components/schemas/ErrorDetail'}
        request_id:
          type: string
          nullable: true
          description: The id to quote when you ask for support.

    ErrorDetail:
      description: What went wrong, in the server's terms.
      discriminator:
        propertyName: type
        mapping:
          invalid_request_error: '#/components/schemas/Problem'
          authentication_error: '#/components/schemas/Problem'
          billing_error: '#/components/schemas/Problem'
          permission_error: '#/components/schemas/Problem'
          not_found_error: '#/components/schemas/Problem'
          conflict_error: '#/components/schemas/Problem'
          memory_path_conflict_error: '#/components/schemas/PathConflict'
          memory_precondition_failed_error: '#/components/schemas/Problem'
          request_too_large: '#/components/schemas/Problem'
          rate_limit_error: '#/components/schemas/Problem'
          api_error: '#/components/schemas/Problem'
          timeout_error: '#/components/schemas/Problem'
          overloaded_error: '#/components/schemas/Problem'
      anyOf:
        - $ref: '#/components/schemas/Problem'
        - $ref: '#/components/schemas/PathConflict'

    Problem:
      type: object
      description: A failure that needs no fields of its own.
      required: [type]
      properties:
        type:
          type: string
          description: The kind of failure, such as `not_found_error`.
        message: &error-message
          type: string
          description: An explanation for people. Its wording may change, so do not match on it.
          default: ''
        details: &error-details
          oneOf: [{$ref: '#/components/schemas/ProblemDetails'}, *only-null]

    PathConflict:
      type: object
      description: Another memory has the wanted path, or one above or below it.
      required: [type]
      properties:
        type: {type: string, enum: [memory_path_conflict_error]}
        message: *error-message
        conflicting_path:
          type: string
          description: The path of the memory in the way.
        conflicting_memory_id:
          description: The memory in the way. If empty, the server could not tell which; try again.
          allOf: [{$ref: '#/components/schemas/MemoryId'}]
        details: *error-details

    ProblemDetails:
      type: object
      description: More about a failure, for programs.
      properties:
        error_code:
          type: string
          description: A finer reason than the failure's `type`.

    # --------------------------------------------------------------- Betas

    AnthropicBeta:
      description: A beta feature. Any other string is allowed too.
      anyOf:
        - type: string
        - type: string
          enum:
            - message-batches-2024-09-24
            - prompt-caching-2024-07-31
            - computer-use-2024-10-22
            - computer-use-2025-01-24
            - pdfs-2024-09-25
            - token-counting-2024-11-01
            - token-efficient-tools-2025-02-19
            - output-128k-2025-02-19
            - files-api-2025-04-14
            - mcp-client-2025-04-04
            - mcp-client-2025-11-20
            - dev-full-thinking-2025-05-14
            - interleaved-thinking-2025-05-14
            - code-execution-2025-05-22
            - extended-cache-ttl-2025-04-11
            - context-1m-2025-08-07
            - context-management-2025-06-27
            - model-context-window-exceeded-2025-08-26
            - skills-2025-10-02
            - fast-mode-2026-02-01
            - output-300k-2026-03-24
            - user-profiles-2026-03-24
            - user-profiles-2026-08-18
            - user-profiles-2026-09-04
            - advisor-tool-2026-03-01
            - managed-agents-2026-04-01
            - cache-diagnosis-2026-04-07
            - dreaming-2026-04-21
            - thinking-token-count-2026-05-13
            - server-side-fallback-2026-06-01
            - server-side-fallback-2026-07-01
            - fallback-credit-2026-06-01
            - fallback-credit-2026-07-01
            - agent-memory-2026-07-22
            - mid-conversation-tool-changes-2026-07-01
            - compact-2026-01-12
            - computer-use-2025-11-24
            - mcp-tunnels-2026-06-22
            - structured-outputs-2025-11-13
            - task-budgets-2026-03-13
            - thinking-display-updates-2026-08-18
            - ce-user-management-2026-07-13
            - mid-conversation-output-config-2026-07-01
            - thinking-binding-controls-2026-08-01
            - mid-conversation-system-clear-at-2026-08-21
            - compact-2026-09-04
            - inline-tools-2026-09-15
            - mcp-client-2026-09-15
            - ce-plugins-2026-09-01
            - spend-limit-reads-2026-09-26
            - telemetry-destinations-2026-08-11
            - webhooks-2026-10-07
            - admin-user-sign-out-2026-10-08
            - message-threads-2026-08-12
            - analytics-usage-cost-2026-08-24
            - experimental-claude-tag-2026-10-21
            - admin-ip-allowlist-2026-10-22
            - ce-claude-code-managed-settings-2026-10-06
            - ce-connectors-2026-09-16
            - ce-project-tags-2026-10-09
            - efs-2026-10-01
            - google-managed-data-controls-2026-09-01
            - mcp-client-2026-11-21
            - platform-efs-attestation-2026-11-05
            - resumption-2026-10-08
            - thinking-display-titles-2026-12-01
            - user-profiles-billing-2026-10-01
          # The vendor no longer lists these. The server may still accept them.
          x-rust-deprecated-values:
            - message-batches-2024-09-24
            - prompt-caching-2024-07-31
            - pdfs-2024-09-25
            - token-counting-2024-11-01
            - token-efficient-tools-2025-02-19
            - files-api-2025-04-14
            - extended-cache-ttl-2025-04-11
            - skills-2025-10-02
            - cache-diagnosis-2026-04-07
            - ce-user-management-2026-07-13
