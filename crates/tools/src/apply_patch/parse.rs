//! The envelope of a patch.

const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";

pub enum Operation<'a> {
    Add { path: &'a str, content: String },
    Delete { path: &'a str },
    Update { path: &'a str, to: Option<&'a str>, hunks: Vec<Hunk<'a>> },
}

#[derive(Default)]
pub struct Hunk<'a> {
    /// Lines above it, outermost first.
    pub anchors: Vec<&'a str>,
    pub lines: Vec<Line<'a>>,
    pub at_end: bool,
}

#[derive(Clone, Copy)]
pub enum Line<'a> {
    Kept(&'a str),
    Removed(&'a str),
    Added(&'a str),
}

impl<'a> Hunk<'a> {
    /// The lines that the file must have.
    pub fn old(&self) -> Vec<&'a str> {
        let old = |line: &Line<'a>| if let Line::Kept(text) | Line::Removed(text) = *line { Some(text) } else { None };
        self.lines.iter().filter_map(old).collect()
    }

    pub fn changes(&self) -> bool {
        self.lines.iter().any(|line| !matches!(line, Line::Kept(_)))
    }
}

/// What stands before and after the envelope, such as a code fence or a here-document, is passed over.
pub fn parse(patch: &str) -> Result<Vec<Operation<'_>>, String> {
    let lines: Vec<&str> = patch.trim_start_matches('\u{FEFF}').lines().collect();
    let begin = lines.iter().position(|line| line.trim() == BEGIN);
    let begin = begin.ok_or(format!("It must start with the line `{BEGIN}`. For a unified diff, use `git apply`."))?;
    let end = lines.iter().rposition(|line| line.trim() == END).filter(|end| *end > begin);
    let end = end.ok_or(format!("It must end with the line `{END}`, and may have been cut off."))?;
    let (mut operations, mut filled) = (Vec::new(), 0);
    for (place, line) in lines.iter().enumerate().take(end).skip(begin + 1) {
        // Blank lines before a header only set it off. The line after them is looked for once.
        filled = (filled.max(place)..end).find(|next| !lines[*next].is_empty()).unwrap_or(end);
        let is_spacing = line.is_empty() && (lines[filled].starts_with("@@") || lines[filled].starts_with("*** "));
        if !is_spacing {
            take(&mut operations, line).map_err(|cause| format!("Line {} of it {cause}.", place + 1))?;
        }
    }
    if operations.is_empty() { Err("It names no file.".into()) } else { Ok(operations) }
}

fn take<'a>(operations: &mut Vec<Operation<'a>>, line: &'a str) -> Result<(), &'static str> {
    let header = |name: &str| line.strip_prefix("*** ")?.strip_prefix(name).map(str::trim);
    if let Some(path) = header("Add File:") {
        operations.push(Operation::Add { path, content: String::new() });
    } else if let Some(path) = header("Delete File:") {
        operations.push(Operation::Delete { path });
    } else if let Some(path) = header("Update File:") {
        operations.push(Operation::Update { path, to: None, hunks: Vec::new() });
    } else {
        match operations.last_mut() {
            // The marker of a unified diff. A file ends as it did before, whatever that says.
            Some(_) if line.starts_with("\\ No newline") => {}
            Some(Operation::Add { .. }) if header("End of File").is_some() => {}
            Some(Operation::Add { content, .. }) => {
                let text = if line.is_empty() { Some(line) } else { line.strip_prefix('+') };
                content.extend([text.ok_or("belongs to a new file, so it must start with +")?, "\n"]);
            }
            Some(Operation::Update { to: to @ None, .. }) if header("Move to:").is_some() => *to = header("Move to:"),
            Some(Operation::Update { hunks, .. }) => take_into_hunk(hunks, line)?,
            _ => return Err("must be `*** Add File: path`, `*** Update File: path` or `*** Delete File: path`"),
        }
    }
    Ok(())
}

fn take_into_hunk<'a>(hunks: &mut Vec<Hunk<'a>>, line: &'a str) -> Result<(), &'static str> {
    let is_open = |hunk: &mut Hunk| !line.starts_with("@@") || hunk.lines.is_empty();
    let mut hunk = hunks.pop_if(is_open).unwrap_or_default();
    match line.split_at_checked(1) {
        _ if line.is_empty() => hunk.lines.push(Line::Kept("")),
        _ if line.trim_end() == "*** End of File" => hunk.at_end = true,
        Some(("@", rest)) if rest.starts_with('@') => hunk.anchors.extend(anchor(&rest[1..])),
        Some((" ", text)) => hunk.lines.push(Line::Kept(text)),
        Some(("-", text)) => hunk.lines.push(Line::Removed(text)),
        Some(("+", text)) => hunk.lines.push(Line::Added(text)),
        _ => return Err("must start with a space (context), - (remove), + (add) or @@"),
    }
    hunks.push(hunk);
    Ok(())
}

/// Without the line numbers that a unified diff has there.
fn anchor(header: &str) -> Option<&str> {
    let numbered = header.strip_prefix(" -").and_then(|rest| rest.split_once("@@")).map(|(_, anchor)| anchor);
    let anchor = numbered.unwrap_or(header).trim_end().trim_end_matches("@@");
    let anchor = anchor.strip_prefix(' ').unwrap_or(anchor);
    (!anchor.trim().is_empty()).then_some(anchor)
}
