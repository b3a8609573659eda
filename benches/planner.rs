//! The planner's speed, and how its time and memory grow with the input.
//!
//! Each figure is the median of nine batches. `cargo bench --bench planner -- WORD` runs only the
//! rows whose names hold that word.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use podplan::{Input, Options, plan};
use serde_json::{Value, json};

/// Counts live bytes, but only while memory is being measured, so that timings do not pay for it.
struct Counting;

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

fn count(bytes: isize) {
    if IS_COUNTING.load(Relaxed) {
        PEAK.fetch_max(LIVE.fetch_add(bytes, Relaxed) + bytes, Relaxed);
    }
}

#[allow(unsafe_code, reason = "every call goes to the system allocator unchanged")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn microseconds(run: &dyn Fn()) -> f64 {
    let batch = || {
        let (start, mut runs) = (Instant::now(), 0_u32);
        while start.elapsed() < Duration::from_millis(60) {
            let more = runs.clamp(1, 256);
            (0..more).for_each(|_| run());
            runs += more;
        }
        start.elapsed().as_secs_f64() * 1e6 / f64::from(runs)
    };
    let mut times: Vec<f64> = (0..9).map(|_| batch()).collect();
    times.sort_by(f64::total_cmp);
    times[4]
}

fn peak_bytes(run: &dyn Fn()) -> f64 {
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    run();
    IS_COUNTING.store(false, Relaxed);
    PEAK.load(Relaxed) as f64
}

/// Above 3 replicas it has ten templates of an eleventh each, and its offline names are spread over
/// the groups, one in every 20 ordinals.
fn cluster(name: &str, replicas: usize, offline: usize) -> Value {
    let mut component = json!({"name": "mysql", "replicas": replicas});
    if replicas > 3 {
        component["instances"] =
            (0..10).map(|index| json!({"name": format!("t{index}"), "replicas": replicas / 11})).collect();
        let offline_name = |index: usize| match (index % 11, index / 11 * 20 + 2) {
            (0, ordinal) => format!("{name}-mysql-{ordinal}"),
            (group, ordinal) => format!("{name}-mysql-t{}-{ordinal}", group - 1),
        };
        component["offlineInstances"] = (0..offline).map(offline_name).collect();
    }
    json!({"apiVersion": "apps.kubeblocks.io/v1", "kind": "Cluster", "metadata": {"name": name, "namespace": "default"},
           "spec": {"terminationPolicy": "Delete", "componentSpecs": [component]}, "status": {"phase": "Running"}})
}

fn request(cluster: &str, side: &str, fields: Value) -> Value {
    json!({"apiVersion": "operations.kubeblocks.io/v1alpha1", "kind": "OpsRequest", "metadata": {"name": "scale", "namespace": "default"},
           "spec": {"clusterName": cluster, "type": "HorizontalScaling", "horizontalScaling": [{"componentName": "mysql", side: fields}]}})
}

fn remove_one(cluster: &str) -> Value {
    request(cluster, "scaleIn", json!({"replicaChanges": 1}))
}

fn plan_accepted(input: &Input) {
    assert!(black_box(plan(black_box(input), &Options::default())).ok);
}

fn plan_time(objects: Vec<Value>) -> f64 {
    let input = Input::from_values(objects);
    microseconds(&|| plan_accepted(&input))
}

type ObjectsOfSize<'a> = &'a dyn Fn(usize) -> Vec<Value>;

fn main() {
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for replicas in [3, 100, 1_000, 16_384] {
        let by_name = request("demo", "scaleIn", json!({"onlineInstancesToOffline": ["demo-mysql-1"]}));
        for (how, request) in [("count", remove_one("demo")), ("name", by_name)] {
            let row = format!("{replicas} replicas, by {how}");
            if row.contains(&word) {
                let objects = vec![cluster("demo", replicas, replicas / 20), request];
                let text: String = objects
                    .iter()
                    .map(|object| format!("---\n{}", podplan::input::to_yaml(object)))
                    .collect();
                let from_text = microseconds(&|| plan_accepted(&Input::from_text(text.as_str())));
                println!(
                    "{row:<28} {:>9.2} µs from parsed objects {from_text:>9.1} µs from YAML",
                    plan_time(objects)
                );
            }
        }
    }
    if "ten times the replicas".contains(&word) {
        let [few, many] = [1_600, 16_000]
            .map(|replicas| plan_time(vec![cluster("demo", replicas, 80), remove_one("demo")]));
        println!("ten times the replicas, with 80 offline names: {:.2}× the time", many / few);
    }
    let pod = |index: usize| {
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": format!("demo-mysql-{index}"), "labels": {"kubeblocks.io/role": "secondary"}},
               "status": {"conditions": [{"type": "Ready", "status": "True"}]}})
    };
    let plain = |replicas: usize| {
        let mut cluster = cluster("demo", 3, 0);
        cluster["spec"]["componentSpecs"][0]["replicas"] = replicas.into();
        cluster
    };
    let grow = |by: usize| request("demo", "scaleOut", json!({"replicaChanges": by}));
    let pair = |index| [cluster(&format!("c{index}"), 3, 0), remove_one(&format!("c{index}"))];
    let growths: [(&str, ObjectsOfSize); 5] = [
        ("documents", &|count| (0..count / 2).flat_map(pair).collect()),
        ("pods supplied", &|count| (0..count).map(pod).chain([plain(count), remove_one("demo")]).collect()),
        ("pods created", &|count| vec![plain(3), grow(count)]),
        ("offline names", &|count| vec![cluster("demo", 16_384, count), remove_one("demo")]),
        ("chained changes", &|count| std::iter::once(plain(3)).chain((0..count).map(|_| grow(1))).collect()),
    ];
    for (what, objects) in
        growths.into_iter().filter(|(what, _)| format!("ten times the {what}").contains(&word))
    {
        let [few, many] = [1_000, 10_000].map(|count| {
            let text: String = objects(count)
                .iter()
                .map(|object| format!("---\n{}", podplan::input::to_yaml(object)))
                .collect();
            let run = || plan_accepted(&Input::from_text(text.as_str()));
            (microseconds(&run), peak_bytes(&run))
        });
        println!(
            "ten times the {what} (1,000 to 10,000, from YAML): {:.1}× the time, {:.1}× the memory",
            many.0 / few.0,
            many.1 / few.1
        );
    }
}
