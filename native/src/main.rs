static CHUNKS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/chunks.rs"));

fn main() {
    axe_shell::run(|wanted| CHUNKS.iter().find(|(name, _)| *name == wanted).map(|(_, bytecode)| *bytecode))
}
