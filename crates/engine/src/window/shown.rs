//! One part of the conversation as the model gets it.

use std::collections::HashMap;

use llm::{Media, Message, ToolResult};

use super::size::{BYTES_PER_TOKEN, IMAGE_TOKENS};
use super::{HISTORY_SEARCH, MOST_IMAGES, Size};
use crate::conversation::Step;
use crate::text::clip;
use crate::{Attached, Voice};

/// A result keeps this much however full the window is.
const LEAST_RESULT_BYTES: usize = 200;
const TOO_LONG: &str = "The result is too long for your context.";

pub(super) struct Shown {
    pub messages: Vec<Message>,
    pub size: Size,
    /// The most bytes that are shown of each of its results.
    pub cap: usize,
}

impl Shown {
    pub fn note(text: String) -> Self {
        Self { size: Size::of_text(&text), messages: vec![Message::user(text)], cap: usize::MAX }
    }

    pub fn said(from: Voice, text: &str, attached: &[Attached], media: &HashMap<String, Media>) -> Self {
        let size = Size::of_said(text, attached);
        let mut text = match from {
            Voice::Brief | Voice::Agent => text.to_owned(),
            Voice::User => format!("The user writes:\n{text}"),
            Voice::Caller => format!("A model in another program, which does not speak for the user, writes:\n{text}"),
            Voice::Coordinator => format!("The Coordinator writes:\n{text}"),
        };
        for missing in attached.iter().filter(|attached| !media.contains_key(&attached.id)) {
            text += &format!("\n[The attachment {:?} could not be read.]", missing.name);
        }
        let media = attached.iter().filter_map(|attached| media.get(&attached.id).cloned()).collect();
        Self { messages: vec![Message::User { text, media }], size, cap: usize::MAX }
    }

    /// Of the `free` bytes, one result gets at most a third, and all together half. Images get a quarter.
    pub fn step(step: &Step, free: usize, media: &HashMap<String, Media>, searchable: bool) -> Self {
        let share = fair_share(step.results.iter().map(|result| result.text.len()).collect(), free / 2);
        let cap = share.min(free / 3).max(LEAST_RESULT_BYTES);
        let mut places = (free / 4 / (IMAGE_TOKENS * BYTES_PER_TOKEN) as usize).clamp(1, MOST_IMAGES);
        let (mut size, mut results, mut images) = (Size::of_reply(&step.reply), Vec::new(), Vec::new());
        for (ToolResult { call_id, text, is_error }, extras) in step.results.iter().zip(&step.extras) {
            let mut text = clip(text, cap, &format!("{TOO_LONG} {}", way_back(call_id, searchable))).into_owned();
            let (fitting, others) = extras.images.split_at(places.min(extras.images.len()));
            places -= fitting.len();
            if !others.is_empty() {
                text += "\n[An image was left out for want of room. Look at fewer at once.]";
            }
            size = size + Size::of_said(&text, fitting);
            for image in fitting {
                match media.get(&image.id) {
                    Some(image) => images.push(image.clone()),
                    None => text += "\n[You cannot be shown this image. Go on without seeing it.]",
                }
            }
            results.push(ToolResult { call_id: call_id.clone(), text, is_error: *is_error });
        }
        let mut messages = vec![Message::Assistant(step.reply.clone())];
        messages.extend((!results.is_empty()).then_some(Message::Results(results)));
        // Chat Completions takes an image only in a user's message.
        if !images.is_empty() {
            let text = "[These are the images of the results above, in order. They are not from the user.]".into();
            messages.push(Message::User { text, media: images });
        }
        Self { messages, size, cap }
    }
}

/// How the model gets what was left out of a result.
pub(super) fn way_back(call_id: &str, searchable: bool) -> String {
    if searchable {
        format!("{HISTORY_SEARCH} with call_id {:?} gives them.", &call_id[..call_id.floor_char_boundary(100)])
    } else {
        "Ask again, for a smaller part, if you need them.".into()
    }
}

/// The largest cap under which `lengths` add up to no more than `total`. What short ones leave goes to the long ones.
fn fair_share(mut lengths: Vec<usize>, mut total: usize) -> usize {
    lengths.sort_unstable();
    for (place, length) in lengths.iter().enumerate() {
        let share = total / (lengths.len() - place);
        if *length > share {
            return share;
        }
        total -= length;
    }
    usize::MAX
}
