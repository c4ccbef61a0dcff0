//! The `chamfer` command.

mod batch;

fn main() -> std::io::Result<()> {
    batch::serve()
}
