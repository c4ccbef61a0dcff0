//! `chamfer batch`: one JSON request a line in, one JSON reply a line out. `docs/batch.md` has the protocol.

mod reply;
mod request;
mod source;

use chamfer::{Compiler, Reading, Shader, Spec, Stage};
use request::{Request, Settings};
use std::io::{self, BufRead, BufReader, BufWriter, Write};

const BUFFER_BYTES: usize = 1 << 17;

pub fn serve() -> io::Result<()> {
    let mut input = BufReader::with_capacity(BUFFER_BYTES, io::stdin().lock());
    let mut output = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    let mut server = Server { compiler: Compiler::new(Spec::WebGl), settings: None, shaders: Vec::new() };
    let mut split_line = Vec::new();
    loop {
        // A request that has already arrived is read where it lies.
        if let Some(end) = memchr::memchr(b'\n', input.buffer()) {
            server.answer_line(&input.buffer()[..end], &mut output)?;
            input.consume(end + 1);
            continue;
        }
        // The client may be waiting for its replies before it sends more.
        output.flush()?;
        split_line.clear();
        if input.read_until(b'\n', &mut split_line)? == 0 {
            return Ok(());
        }
        server.answer_line(&split_line, &mut output)?;
    }
}

struct Server {
    compiler: Compiler,
    /// Those that the compiler has now.
    settings: Option<Settings<'static>>,
    shaders: Vec<Shader>,
}

impl Server {
    fn answer_line(&mut self, line: &[u8], output: &mut impl Write) -> io::Result<()> {
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        self.answer(&encoding_rs::UTF_8.decode_without_bom_handling(line).0, output)?;
        output.write_all(b"\n")
    }

    fn answer(&mut self, line: &str, output: &mut impl Write) -> io::Result<()> {
        let request = match Request::parse(line) {
            Ok(request) => request,
            Err(error) => return reply::write_error(output, request::id_of(line), &error),
        };
        let settings = Settings::of(&request);
        if self.settings.as_ref() != Some(&settings) {
            match settings.config() {
                Ok(config) => *self.compiler.config_mut() = config,
                Err(error) => return reply::write_error(output, request.id, &error),
            }
            self.settings = Some(settings.into_owned());
        }
        if request.wants_code() && !request.link && !request.reflect && !request.has_modules() {
            return reply::write_compiled(output, &request, &mut self.compiler);
        }
        if self.take_shaders(&request).is_err() {
            self.shaders.clear();
            return reply::write_error(output, request.id, "a module is not in base64");
        }
        let joined = self.join_stages(&request);
        reply::write(output, &request, &self.shaders, &joined, &mut self.compiler)?;
        self.shaders.drain(..).for_each(|shader| self.compiler.recycle(shader));
        Ok(())
    }

    fn take_shaders(&mut self, request: &Request) -> Result<(), base64_simd::Error> {
        for shader in &request.shaders {
            self.shaders.push(if request.has_modules() {
                let mut reading = Reading::default();
                (reading.stage, reading.entry_point) = (Some(shader.stage), shader.entry_point.clone());
                self.compiler.read_spirv(&base64_simd::STANDARD.decode_to_vec(&*shader.source)?, &reading)
            } else {
                self.compiler.check(shader.stage, &shader.source)
            });
        }
        Ok(())
    }

    /// One shader for each stage of a desktop program that has several.
    fn join_stages(&mut self, request: &Request) -> Vec<Shader> {
        if !request.link || request.has_modules() || self.compiler.config().spec.newest_version().is_es() {
            return Vec::new();
        }
        let join = |&stage: &Stage| {
            let of_stage = request.shaders.iter().filter(|shader| shader.stage == stage);
            let units: Vec<&str> = of_stage.map(|shader| &*shader.source).collect();
            (units.len() > 1).then(|| self.compiler.check_together(stage, &units))
        };
        Stage::ALL.iter().filter_map(join).collect()
    }
}
