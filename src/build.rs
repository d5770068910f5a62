//! Rebuilds the binary when the embedded exercises change, which `include_dir` cannot ask for.

fn main() {
    println!("cargo::rerun-if-changed=cases");
}
