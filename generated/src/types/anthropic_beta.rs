// @generated src/types/anthropic_beta.rs. Do not edit: change the spec and generate the crate again.

use crate::runtime::string_impls;

/// A beta feature. Any other string is allowed too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AnthropicBeta {
    /// `message-batches-2024-09-24`
    #[deprecated = "the API marks this as deprecated"]
    MessageBatches2024_09_24,

    /// `prompt-caching-2024-07-31`
    #[deprecated = "the API marks this as deprecated"]
    PromptCaching2024_07_31,

    /// `computer-use-2024-10-22`
    ComputerUse2024_10_22,

    /// `computer-use-2025-01-24`
    ComputerUse2025_01_24,

    /// `pdfs-2024-09-25`
    #[deprecated = "the API marks this as deprecated"]
    Pdfs2024_09_25,

    /// `token-counting-2024-11-01`
    #[deprecated = "the API marks this as deprecated"]
    TokenCounting2024_11_01,

    /// `token-efficient-tools-2025-02-19`
    #[deprecated = "the API marks this as deprecated"]
    TokenEfficientTools2025_02_19,

    /// `output-128k-2025-02-19`
    Output128k2025_02_19,

    /// `files-api-2025-04-14`
    #[deprecated = "the API marks this as deprecated"]
    FilesApi2025_04_14,

    /// `mcp-client-2025-04-04`
    McpClient2025_04_04,

    /// `mcp-client-2025-11-20`
    McpClient2025_11_20,

    /// `dev-full-thinking-2025-05-14`
    DevFullThinking2025_05_14,

    /// `interleaved-thinking-2025-05-14`
    InterleavedThinking2025_05_14,

    /// `code-execution-2025-05-22`
    CodeExecution2025_05_22,

    /// `extended-cache-ttl-2025-04-11`
    #[deprecated = "the API marks this as deprecated"]
    ExtendedCacheTtl2025_04_11,

    /// `context-1m-2025-08-07`
    Context1m2025_08_07,

    /// `context-management-2025-06-27`
    ContextManagement2025_06_27,

    /// `model-context-window-exceeded-2025-08-26`
    ModelContextWindowExceeded2025_08_26,

    /// `skills-2025-10-02`
    #[deprecated = "the API marks this as deprecated"]
    Skills2025_10_02,

    /// `fast-mode-2026-02-01`
    FastMode2026_02_01,

    /// `output-300k-2026-03-24`
    Output300k2026_03_24,

    /// `user-profiles-2026-03-24`
    UserProfiles2026_03_24,

    /// `user-profiles-2026-08-18`
    UserProfiles2026_08_18,

    /// `user-profiles-2026-09-04`
    UserProfiles2026_09_04,

    /// `advisor-tool-2026-03-01`
    AdvisorTool2026_03_01,

    /// `managed-agents-2026-04-01`
    ManagedAgents2026_04_01,

    /// `cache-diagnosis-2026-04-07`
    #[deprecated = "the API marks this as deprecated"]
    CacheDiagnosis2026_04_07,

    /// `dreaming-2026-04-21`
    Dreaming2026_04_21,

    /// `thinking-token-count-2026-05-13`
    ThinkingTokenCount2026_05_13,

    /// `server-side-fallback-2026-06-01`
    ServerSideFallback2026_06_01,

    /// `server-side-fallback-2026-07-01`
    ServerSideFallback2026_07_01,

    /// `fallback-credit-2026-06-01`
    FallbackCredit2026_06_01,

    /// `fallback-credit-2026-07-01`
    FallbackCredit2026_07_01,

    /// `agent-memory-2026-07-22`
    AgentMemory2026_07_22,

    /// `mid-conversation-tool-changes-2026-07-01`
    MidConversationToolChanges2026_07_01,

    /// `compact-2026-01-12`
    Compact2026_01_12,

    /// `computer-use-2025-11-24`
    ComputerUse2025_11_24,

    /// `mcp-tunnels-2026-06-22`
    McpTunnels2026_06_22,

    /// `structured-outputs-2025-11-13`
    StructuredOutputs2025_11_13,

    /// `task-budgets-2026-03-13`
    TaskBudgets2026_03_13,

    /// `thinking-display-updates-2026-08-18`
    ThinkingDisplayUpdates2026_08_18,

    /// `ce-user-management-2026-07-13`
    #[deprecated = "the API marks this as deprecated"]
    CeUserManagement2026_07_13,

    /// `mid-conversation-output-config-2026-07-01`
    MidConversationOutputConfig2026_07_01,

    /// `thinking-binding-controls-2026-08-01`
    ThinkingBindingControls2026_08_01,

    /// `mid-conversation-system-clear-at-2026-08-21`
    MidConversationSystemClearAt2026_08_21,

    /// `compact-2026-09-04`
    Compact2026_09_04,

    /// `inline-tools-2026-09-15`
    InlineTools2026_09_15,

    /// `mcp-client-2026-09-15`
    McpClient2026_09_15,

    /// `ce-plugins-2026-09-01`
    CePlugins2026_09_01,

    /// `spend-limit-reads-2026-09-26`
    SpendLimitReads2026_09_26,

    /// `telemetry-destinations-2026-08-11`
    TelemetryDestinations2026_08_11,

    /// `webhooks-2026-10-07`
    Webhooks2026_10_07,

    /// `admin-user-sign-out-2026-10-08`
    AdminUserSignOut2026_10_08,

    /// `message-threads-2026-08-12`
    MessageThreads2026_08_12,

    /// `analytics-usage-cost-2026-08-24`
    AnalyticsUsageCost2026_08_24,

    /// `experimental-claude-tag-2026-10-21`
    ExperimentalClaudeTag2026_10_21,

    /// `admin-ip-allowlist-2026-10-22`
    AdminIpAllowlist2026_10_22,

    /// `ce-claude-code-managed-settings-2026-10-06`
    CeClaudeCodeManagedSettings2026_10_06,

    /// `ce-connectors-2026-09-16`
    CeConnectors2026_09_16,

    /// `ce-project-tags-2026-10-09`
    CeProjectTags2026_10_09,

    /// `efs-2026-10-01`
    Efs2026_10_01,

    /// `google-managed-data-controls-2026-09-01`
    GoogleManagedDataControls2026_09_01,

    /// `mcp-client-2026-11-21`
    McpClient2026_11_21,

    /// `platform-efs-attestation-2026-11-05`
    PlatformEfsAttestation2026_11_05,

    /// `resumption-2026-10-08`
    Resumption2026_10_08,

    /// `thinking-display-titles-2026-12-01`
    ThinkingDisplayTitles2026_12_01,

    /// `user-profiles-billing-2026-10-01`
    UserProfilesBilling2026_10_01,

    /// A value that this version of the crate does not know. Make one with `From`.
    Unknown(String),
}

impl AnthropicBeta {
    /// The value as it is sent.
    pub fn as_str(&self) -> &str {
        match self {
            Self::MessageBatches2024_09_24 => "message-batches-2024-09-24",
            Self::PromptCaching2024_07_31 => "prompt-caching-2024-07-31",
            Self::ComputerUse2024_10_22 => "computer-use-2024-10-22",
            Self::ComputerUse2025_01_24 => "computer-use-2025-01-24",
            Self::Pdfs2024_09_25 => "pdfs-2024-09-25",
            Self::TokenCounting2024_11_01 => "token-counting-2024-11-01",
            Self::TokenEfficientTools2025_02_19 => "token-efficient-tools-2025-02-19",
            Self::Output128k2025_02_19 => "output-128k-2025-02-19",
            Self::FilesApi2025_04_14 => "files-api-2025-04-14",
            Self::McpClient2025_04_04 => "mcp-client-2025-04-04",
            Self::McpClient2025_11_20 => "mcp-client-2025-11-20",
            Self::DevFullThinking2025_05_14 => "dev-full-thinking-2025-05-14",
            Self::InterleavedThinking2025_05_14 => "interleaved-thinking-2025-05-14",
            Self::CodeExecution2025_05_22 => "code-execution-2025-05-22",
            Self::ExtendedCacheTtl2025_04_11 => "extended-cache-ttl-2025-04-11",
            Self::Context1m2025_08_07 => "context-1m-2025-08-07",
            Self::ContextManagement2025_06_27 => "context-management-2025-06-27",
            Self::ModelContextWindowExceeded2025_08_26 => {
                "model-context-window-exceeded-2025-08-26"
            }
            Self::Skills2025_10_02 => "skills-2025-10-02",
            Self::FastMode2026_02_01 => "fast-mode-2026-02-01",
            Self::Output300k2026_03_24 => "output-300k-2026-03-24",
            Self::UserProfiles2026_03_24 => "user-profiles-2026-03-24",
            Self::UserProfiles2026_08_18 => "user-profiles-2026-08-18",
            Self::UserProfiles2026_09_04 => "user-profiles-2026-09-04",
            Self::AdvisorTool2026_03_01 => "advisor-tool-2026-03-01",
            Self::ManagedAgents2026_04_01 => "managed-agents-2026-04-01",
            Self::CacheDiagnosis2026_04_07 => "cache-diagnosis-2026-04-07",
            Self::Dreaming2026_04_21 => "dreaming-2026-04-21",
            Self::ThinkingTokenCount2026_05_13 => "thinking-token-count-2026-05-13",
            Self::ServerSideFallback2026_06_01 => "server-side-fallback-2026-06-01",
            Self::ServerSideFallback2026_07_01 => "server-side-fallback-2026-07-01",
            Self::FallbackCredit2026_06_01 => "fallback-credit-2026-06-01",
            Self::FallbackCredit2026_07_01 => "fallback-credit-2026-07-01",
            Self::AgentMemory2026_07_22 => "agent-memory-2026-07-22",
            Self::MidConversationToolChanges2026_07_01 => {
                "mid-conversation-tool-changes-2026-07-01"
            }
            Self::Compact2026_01_12 => "compact-2026-01-12",
            Self::ComputerUse2025_11_24 => "computer-use-2025-11-24",
            Self::McpTunnels2026_06_22 => "mcp-tunnels-2026-06-22",
            Self::StructuredOutputs2025_11_13 => "structured-outputs-2025-11-13",
            Self::TaskBudgets2026_03_13 => "task-budgets-2026-03-13",
            Self::ThinkingDisplayUpdates2026_08_18 => {
                "thinking-display-updates-2026-08-18"
            }
            Self::CeUserManagement2026_07_13 => "ce-user-management-2026-07-13",
            Self::MidConversationOutputConfig2026_07_01 => {
                "mid-conversation-output-config-2026-07-01"
            }
            Self::ThinkingBindingControls2026_08_01 => {
                "thinking-binding-controls-2026-08-01"
            }
            Self::MidConversationSystemClearAt2026_08_21 => {
                "mid-conversation-system-clear-at-2026-08-21"
            }
            Self::Compact2026_09_04 => "compact-2026-09-04",
            Self::InlineTools2026_09_15 => "inline-tools-2026-09-15",
            Self::McpClient2026_09_15 => "mcp-client-2026-09-15",
            Self::CePlugins2026_09_01 => "ce-plugins-2026-09-01",
            Self::SpendLimitReads2026_09_26 => "spend-limit-reads-2026-09-26",
            Self::TelemetryDestinations2026_08_11 => "telemetry-destinations-2026-08-11",
            Self::Webhooks2026_10_07 => "webhooks-2026-10-07",
            Self::AdminUserSignOut2026_10_08 => "admin-user-sign-out-2026-10-08",
            Self::MessageThreads2026_08_12 => "message-threads-2026-08-12",
            Self::AnalyticsUsageCost2026_08_24 => "analytics-usage-cost-2026-08-24",
            Self::ExperimentalClaudeTag2026_10_21 => "experimental-claude-tag-2026-10-21",
            Self::AdminIpAllowlist2026_10_22 => "admin-ip-allowlist-2026-10-22",
            Self::CeClaudeCodeManagedSettings2026_10_06 => {
                "ce-claude-code-managed-settings-2026-10-06"
            }
            Self::CeConnectors2026_09_16 => "ce-connectors-2026-09-16",
            Self::CeProjectTags2026_10_09 => "ce-project-tags-2026-10-09",
            Self::Efs2026_10_01 => "efs-2026-10-01",
            Self::GoogleManagedDataControls2026_09_01 => {
                "google-managed-data-controls-2026-09-01"
            }
            Self::McpClient2026_11_21 => "mcp-client-2026-11-21",
            Self::PlatformEfsAttestation2026_11_05 => {
                "platform-efs-attestation-2026-11-05"
            }
            Self::Resumption2026_10_08 => "resumption-2026-10-08",
            Self::ThinkingDisplayTitles2026_12_01 => "thinking-display-titles-2026-12-01",
            Self::UserProfilesBilling2026_10_01 => "user-profiles-billing-2026-10-01",
            Self::Unknown(value) => value,
        }
    }
}

impl From<&str> for AnthropicBeta {
    fn from(value: &str) -> Self {
        match value {
            "message-batches-2024-09-24" => Self::MessageBatches2024_09_24,
            "prompt-caching-2024-07-31" => Self::PromptCaching2024_07_31,
            "computer-use-2024-10-22" => Self::ComputerUse2024_10_22,
            "computer-use-2025-01-24" => Self::ComputerUse2025_01_24,
            "pdfs-2024-09-25" => Self::Pdfs2024_09_25,
            "token-counting-2024-11-01" => Self::TokenCounting2024_11_01,
            "token-efficient-tools-2025-02-19" => Self::TokenEfficientTools2025_02_19,
            "output-128k-2025-02-19" => Self::Output128k2025_02_19,
            "files-api-2025-04-14" => Self::FilesApi2025_04_14,
            "mcp-client-2025-04-04" => Self::McpClient2025_04_04,
            "mcp-client-2025-11-20" => Self::McpClient2025_11_20,
            "dev-full-thinking-2025-05-14" => Self::DevFullThinking2025_05_14,
            "interleaved-thinking-2025-05-14" => Self::InterleavedThinking2025_05_14,
            "code-execution-2025-05-22" => Self::CodeExecution2025_05_22,
            "extended-cache-ttl-2025-04-11" => Self::ExtendedCacheTtl2025_04_11,
            "context-1m-2025-08-07" => Self::Context1m2025_08_07,
            "context-management-2025-06-27" => Self::ContextManagement2025_06_27,
            "model-context-window-exceeded-2025-08-26" => {
                Self::ModelContextWindowExceeded2025_08_26
            }
            "skills-2025-10-02" => Self::Skills2025_10_02,
            "fast-mode-2026-02-01" => Self::FastMode2026_02_01,
            "output-300k-2026-03-24" => Self::Output300k2026_03_24,
            "user-profiles-2026-03-24" => Self::UserProfiles2026_03_24,
            "user-profiles-2026-08-18" => Self::UserProfiles2026_08_18,
            "user-profiles-2026-09-04" => Self::UserProfiles2026_09_04,
            "advisor-tool-2026-03-01" => Self::AdvisorTool2026_03_01,
            "managed-agents-2026-04-01" => Self::ManagedAgents2026_04_01,
            "cache-diagnosis-2026-04-07" => Self::CacheDiagnosis2026_04_07,
            "dreaming-2026-04-21" => Self::Dreaming2026_04_21,
            "thinking-token-count-2026-05-13" => Self::ThinkingTokenCount2026_05_13,
            "server-side-fallback-2026-06-01" => Self::ServerSideFallback2026_06_01,
            "server-side-fallback-2026-07-01" => Self::ServerSideFallback2026_07_01,
            "fallback-credit-2026-06-01" => Self::FallbackCredit2026_06_01,
            "fallback-credit-2026-07-01" => Self::FallbackCredit2026_07_01,
            "agent-memory-2026-07-22" => Self::AgentMemory2026_07_22,
            "mid-conversation-tool-changes-2026-07-01" => {
                Self::MidConversationToolChanges2026_07_01
            }
            "compact-2026-01-12" => Self::Compact2026_01_12,
            "computer-use-2025-11-24" => Self::ComputerUse2025_11_24,
            "mcp-tunnels-2026-06-22" => Self::McpTunnels2026_06_22,
            "structured-outputs-2025-11-13" => Self::StructuredOutputs2025_11_13,
            "task-budgets-2026-03-13" => Self::TaskBudgets2026_03_13,
            "thinking-display-updates-2026-08-18" => {
                Self::ThinkingDisplayUpdates2026_08_18
            }
            "ce-user-management-2026-07-13" => Self::CeUserManagement2026_07_13,
            "mid-conversation-output-config-2026-07-01" => {
                Self::MidConversationOutputConfig2026_07_01
            }
            "thinking-binding-controls-2026-08-01" => {
                Self::ThinkingBindingControls2026_08_01
            }
            "mid-conversation-system-clear-at-2026-08-21" => {
                Self::MidConversationSystemClearAt2026_08_21
            }
            "compact-2026-09-04" => Self::Compact2026_09_04,
            "inline-tools-2026-09-15" => Self::InlineTools2026_09_15,
            "mcp-client-2026-09-15" => Self::McpClient2026_09_15,
            "ce-plugins-2026-09-01" => Self::CePlugins2026_09_01,
            "spend-limit-reads-2026-09-26" => Self::SpendLimitReads2026_09_26,
            "telemetry-destinations-2026-08-11" => Self::TelemetryDestinations2026_08_11,
            "webhooks-2026-10-07" => Self::Webhooks2026_10_07,
            "admin-user-sign-out-2026-10-08" => Self::AdminUserSignOut2026_10_08,
            "message-threads-2026-08-12" => Self::MessageThreads2026_08_12,
            "analytics-usage-cost-2026-08-24" => Self::AnalyticsUsageCost2026_08_24,
            "experimental-claude-tag-2026-10-21" => Self::ExperimentalClaudeTag2026_10_21,
            "admin-ip-allowlist-2026-10-22" => Self::AdminIpAllowlist2026_10_22,
            "ce-claude-code-managed-settings-2026-10-06" => {
                Self::CeClaudeCodeManagedSettings2026_10_06
            }
            "ce-connectors-2026-09-16" => Self::CeConnectors2026_09_16,
            "ce-project-tags-2026-10-09" => Self::CeProjectTags2026_10_09,
            "efs-2026-10-01" => Self::Efs2026_10_01,
            "google-managed-data-controls-2026-09-01" => {
                Self::GoogleManagedDataControls2026_09_01
            }
            "mcp-client-2026-11-21" => Self::McpClient2026_11_21,
            "platform-efs-attestation-2026-11-05" => {
                Self::PlatformEfsAttestation2026_11_05
            }
            "resumption-2026-10-08" => Self::Resumption2026_10_08,
            "thinking-display-titles-2026-12-01" => Self::ThinkingDisplayTitles2026_12_01,
            "user-profiles-billing-2026-10-01" => Self::UserProfilesBilling2026_10_01,
            _ => Self::Unknown(value.to_owned()),
        }
    }
}

string_impls!(AnthropicBeta);
