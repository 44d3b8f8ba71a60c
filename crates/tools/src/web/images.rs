//! Making an image through the OpenAI images API, as a new file in the workspace.

use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use engine::{Abort, Output, Replay, Tool, ToolError};
use host::{Secrets, Workspace, files};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::http;
use super::key::Key;
use super::settings::ImageService;

const TIME: Duration = Duration::from_secs(300);

pub struct ImageGeneration {
    settings: ImageService,
    workspace: Workspace,
    key: Key,
}

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// The subject, style and composition, and any words to show.
    prompt: String,
    /// A new file that ends in .png, .jpg or .webp.
    file_path: String,
    /// Such as 1024x1024, 1536x1024 or 1024x1536.
    size: Option<String>,
    /// low, medium or high.
    quality: Option<String>,
    /// For a background that is see-through.
    transparent: Option<bool>,
}

#[async_trait]
impl Tool for ImageGeneration {
    type Args = Args;
    const NAME: &'static str = "ImageGeneration";
    const DESCRIPTION: &'static str = "Have an image model draw a picture, and save it as a new file in the \
        workspace. Each call costs the user money. Draw charts, diagrams and icons with code instead.";
    const REPLAY: Replay = Replay::Witnessed;

    async fn run(&self, args: Args, abort: &Abort) -> Result<Output, ToolError> {
        let format = format_of(&vacant(&self.workspace, &args.file_path)?)?;
        let bytes = http::within(TIME, abort, self.draw(&args, format)).await?;
        let workspace = self.workspace.clone();
        crate::blocking(move || save(&workspace, &args.file_path, format, &bytes)).await
    }

    async fn witness(&self, args: &Args) -> Option<String> {
        Some(if vacant(&self.workspace, &args.file_path).is_ok() { "absent" } else { "taken" }.into())
    }
}

impl ImageGeneration {
    pub(super) fn new(settings: &ImageService, workspace: &Workspace, secrets: &Secrets) -> Self {
        let key = Key::new("images", settings.api_key_env.clone(), settings.api_key_command.clone(), secrets);
        Self { settings: settings.clone(), workspace: workspace.clone(), key }
    }

    async fn draw(&self, args: &Args, format: &str) -> Result<Vec<u8>, ToolError> {
        let ImageService { model, base_url, .. } = &self.settings;
        // The GPT image models always answer in Base64, and refuse the field that asks for it.
        let is_gpt = model.contains("gpt-image");
        let optional = [
            ("size", args.size.as_deref()),
            ("quality", args.quality.as_deref()),
            ("background", (args.transparent == Some(true)).then_some("transparent")),
            ("output_format", (is_gpt || format != "png").then_some(format)),
            ("response_format", (!is_gpt).then_some("b64_json")),
        ];
        let mut body = json!({"model": model, "prompt": args.prompt});
        for (name, value) in optional.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            body[name] = value.into();
        }
        let mut request =
            http::client(&base_url.0).await?.post(base_url.endpoint("/v1/images/generations")).json(&body);
        if let Some(key) = self.key.get().await? {
            request = request.bearer_auth(key);
        }
        let answer: Value = http::ask(request, &self.key, 48 << 20, "The key was refused.").await?;
        let bytes = answer["data"][0]["b64_json"].as_str().and_then(|data| BASE64_STANDARD.decode(data).ok());
        bytes.filter(|bytes| infer::is_image(bytes)).ok_or_else(|| {
            ToolError::new(format!("The answer held no image in Base64. Go on without one, and {}", self.key.advice()))
        })
    }
}

fn vacant(workspace: &Workspace, file_path: &str) -> Result<PathBuf, ToolError> {
    let path = workspace.confine(file_path).map_err(ToolError::new)?;
    if path.exists() {
        return Err(ToolError::new(format!(
            "{} exists already, and is never replaced. Name a new file.",
            workspace.relative(&path)
        )));
    }
    Ok(path)
}

fn format_of(path: &Path) -> Result<&'static str, ToolError> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Ok("png"),
        Some("jpg" | "jpeg") => Ok("jpeg"),
        Some("webp") => Ok("webp"),
        _ => Err(ToolError::new("file_path must end in .png, .jpg or .webp.")),
    }
}

/// Drawing takes long, so the path is checked again.
fn save(workspace: &Workspace, file_path: &str, format: &str, bytes: &[u8]) -> Result<String, ToolError> {
    let path = vacant(workspace, file_path)?;
    let name = workspace.relative(&path);
    let folders = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folders.and_then(|()| files::write_atomically(&path, bytes)).map_err(|cause| {
        ToolError::new(format!("{name} could not be written: {cause}. Check the folder and the free space."))
    })?;
    let other = infer::get(bytes).filter(|kind| !kind.mime_type().ends_with(format));
    let note = other.map(|kind| format!(" The service sent {}, so rename or convert it.", kind.mime_type()));
    Ok(format!("Created {name} ({} KB).{}", bytes.len().div_ceil(1000), note.unwrap_or_default()))
}
