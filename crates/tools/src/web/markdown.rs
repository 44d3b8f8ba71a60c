//! A page as Markdown.

use engine::ToolError;
use htmd::HtmlToMarkdown;
use htmd::options::{BulletListMarker, Options};
use html5ever::tendril::TendrilSink;
use markup5ever_rcdom::{Handle, NodeData, RcDom};
use url::Url;

/// The converter recurses, and a stack overflow would end the whole Agent.
pub const DEEPEST: usize = 400;
/// Tags times their depth, which is what parsing costs.
const MOST_WORK: usize = 8_000_000;
const UNREAD: [&str; 9] = ["script", "style", "noscript", "template", "svg", "iframe", "canvas", "object", "select"];

pub fn convert(html: &str, address: &Url) -> Result<String, ToolError> {
    let document = parse(html)?;
    prepare(&document, address.clone())?;
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let converter = HtmlToMarkdown::builder().options(options).skip_tags(UNREAD.into()).build();
    converter.convert(&document).map_err(ToolError::new)
}

/// In pieces, so that a page that only nests is given up early.
fn parse(mut html: &str) -> Result<Handle, ToolError> {
    let dom = RcDom::default();
    let document = dom.document.clone();
    let mut parser = html5ever::parse_document(dom, html5ever::ParseOpts::default());
    let mut work = 0;
    while !html.is_empty() {
        let (piece, rest) = html.split_at(html.floor_char_boundary(4096));
        parser.process(piece.into());
        let depth =
            std::iter::successors(Some(document.clone()), |node| node.children.borrow().last().cloned()).count();
        work += depth * piece.matches('<').count();
        if depth > DEEPEST || work > MOST_WORK {
            return Err(too_intricate());
        }
        html = rest;
    }
    Ok(parser.finish().document)
}

/// Makes links whole, so that they can be fetched, and drops those that are scripts or carry data.
fn prepare(document: &Handle, mut base: Url) -> Result<(), ToolError> {
    let mut waiting = vec![(document.clone(), 1)];
    while let Some((node, depth)) = waiting.pop() {
        if depth > DEEPEST {
            return Err(too_intricate());
        }
        if let NodeData::Element { name, attrs, .. } = &node.data {
            attrs.borrow_mut().retain_mut(|attribute| {
                if !matches!(&*attribute.name.local, "href" | "src") || attribute.value.starts_with('#') {
                    return true;
                }
                let Ok(whole) = base.join(&attribute.value) else { return false };
                let leads_somewhere = !matches!(whole.scheme(), "data" | "javascript") && whole.as_str().len() < 2000;
                attribute.value = whole.as_str().into();
                if leads_somewhere && &*name.local == "base" {
                    base = whole;
                }
                leads_somewhere
            });
        }
        waiting.extend(node.children.borrow().iter().rev().map(|child| (child.clone(), depth + 1)));
    }
    Ok(())
}

fn too_intricate() -> ToolError {
    ToolError::new("The page is nested too deeply to convert. Fetch it with raw: true.")
}
