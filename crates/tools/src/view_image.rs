//! Showing the model an image, in a size and a format that providers take.

use std::io::{self, Cursor, Read};

use async_trait::async_trait;
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::{Workspace, files};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits, Rgba, RgbaImage};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::text::{absent, size};

const LARGEST_FILE: u64 = 64 << 20;
/// Enough for 64 megapixels.
const LARGEST_DECODED: u64 = 256 << 20;
/// In pixels. Providers shrink what is larger.
const LONGEST_SIDE: u32 = 1568;
/// A dozen of these fit into one request.
const LARGEST_SENT: usize = 1536 << 10;

pub struct ViewImage {
    pub workspace: Workspace,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(alias = "path")]
    file_path: String,
}

#[async_trait]
impl Tool for ViewImage {
    type Args = Args;
    const NAME: &'static str = "ViewImage";
    const DESCRIPTION: &'static str = "Look at a PNG, JPEG, GIF or WebP image, such as a screenshot, a photo or a chart. \
        A large picture is scaled down, so crop it first to read small print.";
    const REPLAY: Replay = Replay::Safe;
    const INSPECTS: bool = true;

    async fn run(&self, args: Args, _abort: &Abort) -> Result<Output, ToolError> {
        let workspace = self.workspace.clone();
        crate::off_thread(move || view(&workspace, &args.file_path)).await
    }
}

fn view(workspace: &Workspace, file_path: &str) -> Result<Output, ToolError> {
    let path = workspace.resolve(file_path);
    workspace.admit(&path).map_err(ToolError::new)?;
    let (name, mut bytes) = (workspace.relative(&path), Vec::new());
    let read = files::open_regular(&path).and_then(|mut file| match file.metadata()?.len() {
        0..=LARGEST_FILE => file.read_to_end(&mut bytes),
        _ => Err(io::Error::other(format!("it is larger than {}. Scale it down with Bash", size(LARGEST_FILE)))),
    });
    read.map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => absent(&name),
        _ => ToolError::new(format!("{name} cannot be read: {cause}.")),
    })?;
    show(&name, bytes).map_err(|cause| {
        ToolError::new(match cause {
            ImageError::Unsupported(_) => {
                format!("{name} is not a PNG, JPEG, GIF or WebP image. Convert it with Bash.")
            }
            ImageError::Limits(_) => format!("{name} has too many pixels. Scale it down with Bash."),
            _ => format!("{name} is damaged ({cause}). Make it again."),
        })
    })
}

/// It is always decoded, since a provider refuses the whole request for one damaged image.
fn show(name: &str, bytes: Vec<u8>) -> ImageResult<Output> {
    let format = image::guess_format(&bytes)?;
    let mut decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder()?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(LARGEST_DECODED);
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);

    let mut text = format!("{name}, {} × {} pixels", picture.width(), picture.height());
    let is_large = picture.width().max(picture.height()) > LONGEST_SIDE;
    if is_large {
        picture = picture.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
        text += &format!(", shown at {} × {}", picture.width(), picture.height());
    }
    // The other two formats may be animated, which not every provider takes.
    let is_plain = matches!(format, ImageFormat::Png | ImageFormat::Jpeg) && orientation == Orientation::NoTransforms;
    let fits = is_plain && !is_large && bytes.len() <= LARGEST_SENT;
    let (format, bytes) = if fits { (format, bytes) } else { encode(picture.into_rgba8(), format)? };
    Ok(Output::text(text + ".").with_image(name, format.to_mime_type(), bytes))
}

/// PNG keeps the text of a screenshot sharp. A photo, or what PNG leaves too large, goes as JPEG.
fn encode(picture: RgbaImage, original: ImageFormat) -> ImageResult<(ImageFormat, Vec<u8>)> {
    let mut bytes = Vec::new();
    if original != ImageFormat::Jpeg {
        picture.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png)?;
        if bytes.len() <= LARGEST_SENT {
            return Ok((ImageFormat::Png, bytes));
        }
        bytes.clear();
    }
    let mut on_white = RgbaImage::from_pixel(picture.width(), picture.height(), Rgba([255; 4]));
    image::imageops::overlay(&mut on_white, &picture, 0, 0);
    DynamicImage::from(on_white).into_rgb8().write_to(&mut Cursor::new(&mut bytes), ImageFormat::Jpeg)?;
    Ok((ImageFormat::Jpeg, bytes))
}
