//! Whole documents, read as a careful user of encoding_rs would, and the detectors.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use compact_enc_det::{detect_encoding, DetectHints, TextCorpusType};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use memchr::memmem::Finder;
use std::borrow::Cow;
use std::hint::black_box;
use std::slice;
use std::sync::LazyLock;

#[repr(C)]
pub struct View {
    start: *const u8,
    size: usize,
}

impl View {
    unsafe fn bytes(&self) -> &[u8] {
        slice::from_raw_parts(self.start, self.size)
    }
}

/// Copies a result out, if the caller has given room for it.
unsafe fn give(result: &str, output: *mut u8) -> usize {
    if !output.is_null() {
        output.copy_from(result.as_ptr(), result.len());
    }
    black_box(result).len()
}

fn label_after(key: &Finder, bytes: &[u8]) -> Option<&'static Encoding> {
    let rest = &bytes[key.find(bytes)? + key.needle().len()..];
    let rest = rest.strip_prefix(b"\"").or(rest.strip_prefix(b"'")).unwrap_or(rest);
    Encoding::for_label(rest.split(|byte| b"\"'; />".contains(byte)).next()?)
}

fn with_compact_enc_det(bytes: &[u8]) -> String {
    let hints = DetectHints {
        corpus_type: TextCorpusType::WEB_CORPUS,
        ignore_7bit_mail_encodings: false,
        ..DetectHints::default()
    };
    detect_encoding(bytes, hints).mime_name
}

/// A plain search for a label in the header and the first 1,024 bytes; else a check for UTF-8, and then the detector.
fn read<'a>(content_type: &[u8], bytes: &'a [u8]) -> Cow<'a, str> {
    static KEYS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["charset=", "encoding="].map(Finder::new));
    let head = &bytes[..bytes.len().min(1024)];
    let declared = label_after(&KEYS[0], content_type).or_else(|| KEYS.iter().find_map(|key| label_after(key, head)));
    if let Some(encoding) = declared {
        return encoding.decode(bytes).0;
    }
    UTF_8.decode_without_bom_handling_and_without_replacement(bytes).unwrap_or_else(|| {
        Encoding::for_label(with_compact_enc_det(bytes).as_bytes()).unwrap_or(WINDOWS_1252).decode(bytes).0
    })
}

#[no_mangle]
pub unsafe extern "C" fn rs_owned_document(content_type: View, bytes: View, output: *mut u8) -> usize {
    give(&read(content_type.bytes(), bytes.bytes()).into_owned(), output)
}

#[no_mangle]
pub unsafe extern "C" fn rs_borrowed_document(content_type: View, bytes: View, output: *mut u8) -> usize {
    give(&read(content_type.bytes(), bytes.bytes()), output)
}

#[no_mangle]
pub unsafe extern "C" fn compact_enc_det_name(bytes: View, output: *mut u8) -> usize {
    give(&with_compact_enc_det(bytes.bytes()), output)
}

#[no_mangle]
pub unsafe extern "C" fn chardetng_name(bytes: View, output: *mut u8) -> usize {
    if let Some((encoding, _)) = Encoding::for_bom(bytes.bytes()) {
        return give(encoding.name(), output);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes.bytes(), true);
    give(detector.guess(None, Utf8Detection::Allow).name(), output)
}
