//! The live state of the Clusters in a diff.

use podplan::Input;
use podplan::admission::as_present_state;
use podplan::api::Kind;
use podplan::plan::{Plan, Sides};

use super::reader::Reader;
use super::session::join;
use super::{Extras, Live, LiveArgs, Session, objects, run, unreadable};

type Planner<'p> = &'p dyn Fn(&Live, &Sides) -> Vec<Plan>;

impl LiveArgs {
    /// Both sides as one input; with `--live`, beside what the cluster has of the Clusters that they name.
    pub fn compare(&self, mut old: Input, mut new: Input, plan: Planner) -> (Live, Sides) {
        self.warn_of_idle_flags();
        if self.enabled && old.is_readable() && new.is_readable() {
            match run(self.read_sides(std::mem::take(&mut old), std::mem::take(&mut new), plan)) {
                Ok(read) => return read,
                Err(error) => new.add_diagnostic(unreadable(&error)),
            }
        }
        for side in [&mut old, &mut new] {
            self.namespace().into_iter().for_each(|namespace| side.set_default_namespace(namespace));
        }
        let (input, sides) = Sides::join(old, new, None);
        (Live { input, ..Live::default() }, sides)
    }

    async fn read_sides(
        &self,
        mut old: Input,
        mut new: Input,
        plan: Planner<'_>,
    ) -> anyhow::Result<(Live, Sides)> {
        let session = Session::open(&self.connection).await?;
        old.set_default_namespace(session.namespace());
        new.set_default_namespace(session.namespace());
        let documents: Vec<_> =
            old.documents().iter().chain(new.documents()).map(|document| &document.value).collect();
        let (kind, mut reader) = (session.served.clusters(), Reader::new(&session));
        for (namespace, name) in session.named_clusters(&documents, &[])? {
            match objects::get(&session.client, kind, namespace, name)
                .await
                .map_err(|error| kind.explain("get", &error))?
            {
                // Finished requests too: they say what made the Cluster differ from its manifest.
                Some(cluster) => {
                    reader.keep_all([cluster]);
                    reader.add_parts(namespace, name, |_| true).await?;
                }
                None => reader.add_leftovers(namespace, name).await?,
            }
        }
        reader.add_references(&documents).await?;
        for request in reader.objects.iter_mut().filter(|object| Kind::of(object) == Some(Kind::OpsRequest)) {
            *request = as_present_state(request.take());
        }
        let mut live = join(reader, &Input::default(), session.releases().await);
        let sides;
        (live.input, sides) = Sides::join(old, new, Some(live.input));
        Extras::For(&|live| plan(live, &sides)).add_to(&mut live, &session).await?;
        Ok((live, sides))
    }
}
