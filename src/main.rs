fn main() -> std::process::ExitCode {
    seesay::main()
}
