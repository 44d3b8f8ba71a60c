//! Estimating tokens with no tokenizer.

use std::iter::Sum;
use std::ops::Add;

use llm::{Block, Reply, ToolSpec};
use serde_json::Value;

use crate::Attached;

/// On the safe side for code, and about right for Chinese.
pub(super) const BYTES_PER_TOKEN: u64 = 3;
/// No tokenizer packs ordinary text this tightly.
const MOST_BYTES_PER_TOKEN: u64 = 7;
/// Servers do not cut prompts to less, so a smaller count is some other way of counting.
const SMALLEST_WINDOW: u64 = 1000;
/// The role, ids and markers around a piece of text.
const FRAME_TOKENS: u64 = 24;
pub(super) const IMAGE_TOKENS: u64 = 1600;
/// A few pages. The provider's count takes over from the second request.
const PDF_TOKENS: u64 = 6000;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Size {
    /// Meant to be too many rather than too few.
    pub tokens: u64,
    /// Of the text that the model is sure to be given, less its indentation, which takes few tokens.
    pub plain_bytes: u64,
}

impl Size {
    /// Whether a provider that counted `tokens` cannot have read it all.
    pub fn was_cut_to(self, tokens: u64) -> bool {
        (SMALLEST_WINDOW..self.plain_bytes / MOST_BYTES_PER_TOKEN).contains(&tokens)
    }

    pub(super) fn of_text(text: &str) -> Self {
        let plain_bytes = text.lines().map(|line| line.trim_start().len() as u64).sum();
        Self { tokens: (text.len() as u64).div_ceil(BYTES_PER_TOKEN) + FRAME_TOKENS, plain_bytes }
    }

    pub(super) fn of_tool(tool: &ToolSpec) -> Self {
        Self::of_text(&format!("{} {} {}", tool.name, tool.description, tool.parameters))
    }

    pub(super) fn of_said(text: &str, media: &[Attached]) -> Self {
        let tokens = |file: &Attached| if file.media_type.starts_with("image/") { IMAGE_TOKENS } else { PDF_TOKENS };
        Self::of_text(text) + Self::opaque(media.iter().map(tokens).sum())
    }

    pub(super) fn of_reply(reply: &Reply) -> Self {
        let sealed = |opaque: &Option<Value>| {
            Self::opaque(opaque.as_ref().map_or(0, |data| data.to_string().len() as u64 / BYTES_PER_TOKEN))
        };
        let block = |block: &Block| match block {
            Block::Text { text, opaque } => Self::of_text(text) + sealed(opaque),
            Block::Reasoning { opaque, .. } => sealed(opaque),
            // Arguments that are cut off or malformed are not sent back, so they prove no cut.
            Block::Call(call) => Self::opaque(Self::of_text(&call.arguments).tokens) + sealed(&call.opaque),
        };
        reply.blocks.iter().map(block).sum()
    }

    fn opaque(tokens: u64) -> Self {
        Self { tokens, plain_bytes: 0 }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { tokens: self.tokens + other.tokens, plain_bytes: self.plain_bytes + other.plain_bytes }
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), Add::add)
    }
}
