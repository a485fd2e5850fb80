//! The API's errors and their envelope.

use serde_json::{Value, json};

use super::Id;

pub(crate) type Result<T> = std::result::Result<T, Refusal>;

/// An error response.
pub(crate) struct Refusal {
    pub status: u16,
    pub message: String,
    error_type: &'static str,
    conflict: Option<PathConflict>,
}

/// The memory that is in the way of a path.
struct PathConflict {
    /// Empty if the server cannot tell which it is.
    memory_id: String,
    path: Option<String>,
}

impl Refusal {
    /// The general error type for `status`.
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        let error_type = match status {
            401 => "authentication_error",
            402 => "billing_error",
            403 => "permission_error",
            404 => "not_found_error",
            409 => "conflict_error",
            413 => "request_too_large",
            429 => "rate_limit_error",
            504 => "timeout_error",
            529 => "overloaded_error",
            500.. => "api_error",
            _ => "invalid_request_error",
        };
        Self {
            status,
            message: message.into(),
            error_type,
            conflict: None,
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(400, message)
    }

    pub fn unauthenticated(message: impl Into<String>) -> Self {
        Self::new(401, message)
    }

    pub fn simulated(status: u16) -> Self {
        match status {
            429 => Self::new(status, "too many requests"),
            _ => Self::new(status, "simulated failure"),
        }
    }

    pub fn not_found(what: &str, id: &str) -> Self {
        Self::new(404, format!("{what} `{id}` was not found"))
    }

    pub fn path_conflict(path: &str, other_id: Id, other_path: &str) -> Self {
        let conflict = PathConflict {
            memory_id: other_id.to_string(),
            path: Some(other_path.to_owned()),
        };
        let message = format!("`{path}` conflicts with the memory at `{other_path}`");
        Self::with_conflict(conflict, message)
    }

    pub fn transient_path_conflict() -> Self {
        let conflict = PathConflict {
            memory_id: String::new(),
            path: None,
        };
        Self::with_conflict(conflict, "the path conflicts with another write".to_owned())
    }

    fn with_conflict(conflict: PathConflict, message: String) -> Self {
        Self {
            error_type: "memory_path_conflict_error",
            conflict: Some(conflict),
            ..Self::new(409, message)
        }
    }

    pub fn precondition_failed() -> Self {
        Self {
            error_type: "memory_precondition_failed_error",
            ..Self::new(409, "the memory's content does not have the expected hash")
        }
    }

    pub fn envelope(&self, request_id: Id) -> Value {
        let mut error = json!({ "message": self.message, "type": self.error_type });
        if let Some(conflict) = &self.conflict {
            error["conflicting_memory_id"] = json!(conflict.memory_id);
            if let Some(path) = &conflict.path {
                error["conflicting_path"] = json!(path);
            }
        }
        json!({ "error": error, "request_id": request_id, "type": "error" })
    }
}
