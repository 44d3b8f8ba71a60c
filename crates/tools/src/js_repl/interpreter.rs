//! One QuickJS context on a thread of its own. It is given no modules, so it reaches neither files nor the network.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use engine::Abort;
use rquickjs::context::EvalOptions;
use rquickjs::{Context, Ctx, Error, Function, Object, Promise, Runtime, Value};
use tokio::sync::{mpsc, oneshot};

pub const MEMORY: usize = 128 << 20;
const STACK: usize = 4 << 20;

struct Job {
    code: String,
    halt: Abort,
    answer: oneshot::Sender<Evaluation>,
}

pub struct Evaluation {
    /// What was printed, then the value or the exception.
    pub text: String,
    pub ending: Ending,
}

#[derive(PartialEq, Eq)]
pub enum Ending {
    Returned,
    Threw,
    Halted,
    OutOfMemory,
}

/// Its thread ends when this is dropped.
pub struct Interpreter(mpsc::UnboundedSender<Job>);

impl Interpreter {
    /// At most `most_bytes` are kept of what an evaluation prints, and as many of its value.
    pub fn start(most_bytes: usize) -> io::Result<Self> {
        let (jobs, queue) = mpsc::unbounded_channel();
        let thread = std::thread::Builder::new().name("javascript".into()).stack_size(4 * STACK);
        thread.spawn(move || serve(queue, most_bytes)).map(|_| Self(jobs))
    }

    /// `None` if the context broke down.
    pub async fn evaluate(&self, code: String, halt: Abort) -> Option<Evaluation> {
        let (answer, answered) = oneshot::channel();
        self.0.send(Job { code, halt, answer }).ok()?;
        answered.await.ok()
    }
}

#[derive(Default)]
struct Printed {
    text: String,
    left_out: usize,
}

impl Printed {
    fn add(&mut self, line: &str, most_bytes: usize) {
        let room = most_bytes.checked_sub(self.text.len()).filter(|_| self.left_out == 0);
        let kept = room.map(|room| &line[..line.floor_char_boundary(room)]);
        self.text.extend(kept.into_iter().flat_map(|kept| [kept, "\n"]));
        self.left_out += line.len() - kept.map_or(0, str::len);
    }

    fn into_text(self) -> String {
        match self.left_out {
            0 => self.text,
            bytes => format!("{}[{bytes} more bytes were left out. Show less at once.]\n", self.text),
        }
    }
}

fn serve(mut queue: mpsc::UnboundedReceiver<Job>, most_bytes: usize) -> rquickjs::Result<()> {
    let runtime = Runtime::new()?;
    runtime.set_memory_limit(MEMORY);
    runtime.set_max_stack_size(STACK);
    let (halt, printed) = (Rc::new(RefCell::new(Abort::new())), Rc::new(RefCell::new(Printed::default())));
    let (watched, sink) = (Rc::clone(&halt), Rc::clone(&printed));
    runtime.set_interrupt_handler(Some(Box::new(move || watched.borrow().is_cancelled())));
    Context::full(&runtime)?.with(|ctx| {
        let print = Function::new(ctx.clone(), move |line: String| sink.borrow_mut().add(&line, most_bytes))?;
        let show: Function = ctx.eval::<Function, _>(include_str!("prelude.js"))?.call((print,))?;
        while let Some(job) = queue.blocking_recv() {
            halt.replace(job.halt.clone());
            let (shown, ending) = evaluate(&ctx, &show, &job);
            let mut value = Printed::default();
            shown.inspect(|shown| value.add(shown, most_bytes));
            let text = printed.take().into_text() + &value.into_text();
            drop(job.answer.send(Evaluation { text: text.trim_end().into(), ending }));
        }
        Ok(())
    })
}

fn evaluate<'js>(ctx: &Ctx<'js>, show: &Function<'js>, job: &Job) -> (Option<String>, Ending) {
    let mut options = EvalOptions::default();
    (options.strict, options.promise) = (false, true);
    // With top-level await, the value comes as a promise of `{value}`.
    let value = ctx.eval_with_options::<Promise, _>(job.code.as_str(), options).and_then(|promise| {
        ctx.drain_jobs().map_err(|_| Error::Exception)?;
        promise.finish::<Object>()?.get::<_, Value>("value")
    });
    let shown = value.and_then(|value| (!value.is_undefined()).then(|| show.call((value,))).transpose());
    match shown {
        Ok(shown) => (shown, Ending::Returned),
        Err(_) if job.halt.is_cancelled() => {
            ctx.catch();
            (None, Ending::Halted)
        }
        Err(Error::Exception) => {
            let thrown = ctx.catch();
            let text = show.call::<_, String>((&thrown,)).inspect_err(|_| drop(ctx.catch()));
            let has_room = || ctx.eval::<(), _>("void new ArrayBuffer(1 << 20)").is_ok();
            match text {
                Ok(text) if text.starts_with("InternalError: out of memory") => (None, Ending::OutOfMemory),
                Ok(text) if !thrown.is_null() => (Some(format!("Uncaught {text}")), Ending::Threw),
                _ if !has_room() => (None, Ending::OutOfMemory),
                // With no memory left for an error, null is thrown, and unwinding may have freed it again.
                Ok(_) => (Some("Uncaught null, which can mean that memory ran out.".into()), Ending::Threw),
                Err(_) => (Some("Uncaught exception, which cannot be shown.".into()), Ending::Threw),
            }
        }
        Err(Error::WouldBlock) => (Some("It awaits a promise that nothing will settle.".into()), Ending::Threw),
        Err(cause) => (Some(format!("The code cannot be run: {cause}.")), Ending::Threw),
    }
}
