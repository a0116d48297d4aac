//! rust_driver chardetng|ced FILE...: runs these as ../driver.cpp runs the other detectors.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use compact_enc_det::{detect_encoding, DetectHints, TextCorpusType};
use cpu_time::ProcessTime;
use std::borrow::Cow;

fn with_chardetng(bytes: &[u8]) -> Cow<'static, str> {
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.name().into();
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).name().into()
}

fn with_ced(bytes: &[u8]) -> Cow<'static, str> {
    let hints = DetectHints {
        corpus_type: TextCorpusType::WEB_CORPUS,
        ignore_7bit_mail_encodings: false,
        ..DetectHints::default()
    };
    detect_encoding(bytes, hints).mime_name.into()
}

fn main() -> std::io::Result<()> {
    let detect = match std::env::args().nth(1).as_deref() {
        Some("chardetng") => with_chardetng,
        Some("ced") => with_ced,
        _ => return Err(std::io::Error::other("usage: rust_driver chardetng|ced FILE...")),
    };
    let files = std::env::args_os().skip(2).map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
    let (mut names, mut best, mut spent) = (Vec::new(), f64::MAX, 0.0);
    while spent < 0.5 {
        let start = ProcessTime::now();
        names = files.iter().map(|bytes| detect(bytes)).collect();
        let seconds = start.elapsed().as_secs_f64();
        best = best.min(seconds);
        spent += seconds;
    }
    println!("{}", names.join("\n"));
    eprintln!("{} {} {best}", files.len(), files.iter().map(Vec::len).sum::<usize>());
    Ok(())
}
