use std::io::Cursor;

use engine::Output;
use image::{GenericImageView, ImageFormat, RgbImage};

use super::*;

fn picture(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    RgbImage::from_pixel(width, height, [200, 30, 30].into()).write_to(&mut Cursor::new(&mut bytes), format).unwrap();
    bytes
}

async fn view(desk: &Desk, bytes: &[u8]) -> Output {
    desk.put("shot.png", bytes);
    desk.tools.call("ViewImage", r#"{"file_path": "shot.png"}"#, &desk.abort).await.unwrap()
}

#[tokio::test]
async fn an_image_is_known_by_its_content_and_sent_in_a_format_that_every_provider_takes() {
    let desk = Desk::new().await;
    for (format, sent) in [
        (ImageFormat::Png, ImageFormat::Png),
        (ImageFormat::Jpeg, ImageFormat::Jpeg),
        (ImageFormat::Gif, ImageFormat::Png),
        (ImageFormat::WebP, ImageFormat::Png),
    ] {
        let bytes = picture(8, 4, format);
        let Output { text, images, .. } = view(&desk, &bytes).await;
        assert_eq!((&*text, &*images[0].media_type), ("shot.png, 8 × 4 pixels.", sent.to_mime_type()));
        assert_eq!((image::guess_format(&images[0].bytes).unwrap(), images[0].bytes == bytes), (sent, format == sent));
    }
}

#[tokio::test]
async fn a_large_image_is_scaled_down_and_says_so() {
    let desk = Desk::new().await;
    for (height, shown) in [(100, 49), (1, 1)] {
        let output = view(&desk, &picture(3200, height, ImageFormat::Png)).await;
        assert_eq!(output.text, format!("shot.png, 3200 × {height} pixels, shown at 1568 × {shown}."));
        assert_eq!(image::load_from_memory(&output.images[0].bytes).unwrap().dimensions(), (1568, shown));
    }
}

#[tokio::test]
async fn what_is_no_usable_image_is_named_and_never_sent() {
    let desk = Desk::new().await;
    desk.put("text.png", "<svg/>");
    desk.put("empty.png", "");
    desk.put("cut.png", &picture(64, 64, ImageFormat::Png)[..60]);
    let mut vast = picture(1, 1, ImageFormat::Gif);
    vast[6..10].fill(0xFF);
    desk.put("vast.gif", vast);
    fs::File::create(desk.path("huge.png")).unwrap().set_len(600 << 20).unwrap();
    desk.bash("mkfifo fifo").await.unwrap();
    for (name, told) in [
        ("text.png", "not a PNG"),
        ("empty.png", "not a PNG"),
        ("cut.png", "damaged"),
        ("vast.gif", "too many pixels"),
        ("huge.png", "larger than 64.0 MiB"),
        ("fifo", "not a regular file"),
        ("gone.png", "does not exist"),
    ] {
        refused(desk.call("ViewImage", json!({"path": name})).await, told);
    }
}
