//! The Rust peers behind a C interface, which peers.hpp declares. Each function returns the size of its output.

mod documents;

use encoding_rs::Encoding;
use percent_encoding::{percent_decode, percent_encode, AsciiSet, NON_ALPHANUMERIC};
use pulldown_cmark_escape::{escape_html_body_text, IoWriter};
use std::borrow::Cow;
use std::slice;
use std::str::from_utf8_unchecked;

/// The input is cut at `ends`, into chunks of one stream or into `separate` strings.
#[repr(C)]
pub struct Job {
    input: *const u8,
    ends: *const usize,
    pieces: usize,
    separate: bool,
    output: *mut u8,
    room: usize,
}

impl Job {
    unsafe fn input(&self) -> &[u8] {
        slice::from_raw_parts(self.input, *self.ends.add(self.pieces - 1))
    }

    unsafe fn text(&self) -> &str {
        from_utf8_unchecked(self.input())
    }

    unsafe fn output<Unit>(&self) -> &mut [Unit] {
        slice::from_raw_parts_mut(self.output.cast(), self.room / size_of::<Unit>())
    }

    unsafe fn run<Coder, Unit>(
        &self,
        start: impl Fn() -> Coder,
        step: impl Fn(&mut Coder, &[u8], &mut [Unit], bool) -> usize,
    ) -> usize {
        let (input, output) = (self.input(), self.output::<Unit>());
        let (mut coder, mut read, mut written) = (start(), 0, 0);
        for &end in slice::from_raw_parts(self.ends, self.pieces) {
            let last = self.separate || end == input.len();
            written += step(&mut coder, &input[read..end], &mut output[written..], last);
            read = end;
            if self.separate {
                coder = start();
            }
        }
        written * size_of::<Unit>()
    }

    /// Lends the output as an empty vector, which has so much room that it never moves.
    unsafe fn fill(&self, write: impl Fn(&mut Vec<u8>)) -> usize {
        let mut output = std::mem::ManuallyDrop::new(Vec::from_raw_parts(self.output, 0, self.room));
        write(&mut output);
        output.len()
    }

    /// For a library that allocates its result. The copy is made only when the output is to be compared.
    unsafe fn give(&self, result: Cow<[u8]>) -> usize {
        if self.room > 0 {
            self.output()[..result.len()].copy_from_slice(&result);
        }
        std::hint::black_box(&result).len()
    }
}

#[no_mangle]
pub unsafe extern "C" fn rs_encoding(label: *const u8, size: usize) -> &'static Encoding {
    Encoding::for_label(slice::from_raw_parts(label, size)).unwrap()
}

#[no_mangle]
pub unsafe extern "C" fn rs_decode(encoding: &'static Encoding, job: &Job) -> usize {
    job.run(|| encoding.new_decoder(), |decoder, input, output, last| decoder.decode_to_utf8(input, output, last).2)
}

#[no_mangle]
pub unsafe extern "C" fn rs_decode_to_utf16(encoding: &'static Encoding, job: &Job) -> usize {
    job.run(|| encoding.new_decoder(), |decoder, input, output, last| decoder.decode_to_utf16(input, output, last).2)
}

#[no_mangle]
pub unsafe extern "C" fn rs_encode(encoding: &'static Encoding, job: &Job) -> usize {
    job.run(
        || encoding.new_encoder(),
        |encoder, input, output, last| encoder.encode_from_utf8(from_utf8_unchecked(input), output, last).2,
    )
}

#[no_mangle]
pub unsafe extern "C" fn rs_valid_utf8_size(input: *const u8, size: usize) -> usize {
    Encoding::utf8_valid_up_to(slice::from_raw_parts(input, size))
}

#[no_mangle]
pub unsafe extern "C" fn rs_utf16_to_utf8(job: &Job) -> usize {
    let units = slice::from_raw_parts(job.input.cast(), job.input().len() / 2);
    encoding_rs::mem::convert_utf16_to_utf8(units, job.output())
}

#[no_mangle]
pub unsafe extern "C" fn html_escape_unescape(job: &Job) -> usize {
    job.fill(|output| _ = html_escape::decode_html_entities_to_vec(job.text(), output))
}

#[no_mangle]
pub unsafe extern "C" fn html_escape_escape(job: &Job) -> usize {
    job.fill(|output| _ = html_escape::encode_text_to_vec(job.text(), output))
}

#[no_mangle]
pub unsafe extern "C" fn htmlize_unescape(job: &Job) -> usize {
    job.give(htmlize::unescape_bytes_in(job.input(), htmlize::Context::General))
}

#[no_mangle]
pub unsafe extern "C" fn htmlize_escape(job: &Job) -> usize {
    job.give(htmlize::escape_text_bytes(job.input()))
}

#[no_mangle]
pub unsafe extern "C" fn pulldown_cmark_escape(job: &Job) -> usize {
    job.fill(|output| _ = escape_html_body_text(IoWriter(output), job.text()))
}

#[no_mangle]
pub unsafe extern "C" fn urlencoding_decode(job: &Job) -> usize {
    job.give(urlencoding::decode_binary(job.input()))
}

#[no_mangle]
pub unsafe extern "C" fn urlencoding_encode(job: &Job) -> usize {
    job.fill(|output| _ = urlencoding::Encoded(job.input()).write(output))
}

#[no_mangle]
pub unsafe extern "C" fn percent_encoding_decode(job: &Job) -> usize {
    job.fill(|output| output.extend(percent_decode(job.input())))
}

#[no_mangle]
pub unsafe extern "C" fn percent_encoding_encode(job: &Job) -> usize {
    const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-').remove(b'_').remove(b'.').remove(b'!').remove(b'~')
        .remove(b'*').remove(b'\'').remove(b'(').remove(b')');
    job.fill(|output| percent_encode(job.input(), COMPONENT).for_each(|part| output.extend(part.as_bytes())))
}
