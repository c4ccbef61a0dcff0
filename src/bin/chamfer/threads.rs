//! Does a project's work on every core, and shows its progress.

use chamfer::project::Workers;
use chamfer::{Compiler, Spec};
use indicatif::ProgressBar;
use std::io::IsTerminal;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// A thread costs about as much to start and warm up as a few small shaders do to check.
const TASKS_PER_THREAD: usize = 4;
const TEXTS_PER_TASK: usize = 16;
/// A shorter run shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(500);

pub struct Threads {
    /// The first is the main thread's.
    compilers: Vec<Compiler>,
    started: Instant,
}

impl Threads {
    pub fn new() -> Threads {
        Threads { compilers: Vec::new(), started: Instant::now() }
    }
}

/// The texts of many items, which are worked out on every core.
pub fn concatenate<T: Sync>(items: &[T], text_of: impl Fn(&T) -> String + Sync) -> String {
    let batches: Vec<_> = items.chunks(TEXTS_PER_TASK).map(|batch| (batch, OnceLock::<String>::new())).collect();
    Threads::new().run(batches.len(), &|index, _| {
        let (batch, text) = &batches[index];
        text.get_or_init(|| batch.iter().map(&text_of).collect());
    });
    batches.into_iter().filter_map(|(_, text)| text.into_inner()).collect()
}

impl Workers for Threads {
    fn run(&mut self, count: usize, task: &(dyn Fn(usize, &mut Compiler) + Sync)) {
        static CORES: OnceLock<usize> = OnceLock::new();
        let threads = match count / TASKS_PER_THREAD {
            _ if count == 0 => return,
            0 | 1 => 1,
            wanted => wanted.min(*CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))),
        };
        self.compilers.resize_with(threads.max(self.compilers.len()), || Compiler::new(Spec::WebGl));
        let (next, bar, started) = (AtomicUsize::new(0), OnceLock::new(), self.started);
        let work = |compiler: &mut Compiler| {
            for index in std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&it| it < count) {
                if started.elapsed() > QUIET_TIME {
                    let bar =
                        bar.get_or_init(|| std::io::stderr().is_terminal().then(|| ProgressBar::new(count as u64)));
                    bar.iter().for_each(|bar| bar.set_position(index as u64));
                }
                task(index, compiler);
            }
        };
        let (own, others) = self.compilers[..threads].split_at_mut(1);
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            others.iter_mut().for_each(|it| drop(thread::Builder::new().spawn_scoped(scope, || work(it))));
            work(&mut own[0]);
        });
        bar.into_inner().flatten().iter().for_each(ProgressBar::finish_and_clear);
    }
}
