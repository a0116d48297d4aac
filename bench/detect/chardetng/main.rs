//! Runs chardetng as ../driver.cpp runs the other detectors.

use cpu_time::ProcessTime;

fn detect(bytes: &[u8]) -> &'static str {
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.name();
    }
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, true);
    detector.guess(None, true).name()
}

fn main() -> std::io::Result<()> {
    let files = std::env::args_os().skip(1).map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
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
