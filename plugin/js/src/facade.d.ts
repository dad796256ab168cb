// Generated from core/src/api by `UPDATE_EXPECT=1 cargo test typescript`.

/**
 * A metric that the data cannot show.
 */
export type Absent = { id: string, title: string,
/**
 * "not in the data".
 */
reason: string, };

/**
 * Mean relative errors of windows that were left out of the fit, weighted by their requests.
 */
export type Accuracy = { windows: number, step: number | null,
/**
 * Without the wait for a place in the batch.
 */
firstToken: number | null, latency: number | null, };

/**
 * One HTTP request: a GET, or a POST if it has a form.
 */
export type Ask = {
/**
 * To be appended to [`Server::url`].
 */
path: string,
/**
 * Encoded as `application/x-www-form-urlencoded`.
 */
form: string | null,
/**
 * "Fetching samples".
 */
activity: string,
/**
 * How much of the whole is done, from 0 to 1.
 */
share: number, };

export type Assumption = { text: string, setting: Setting | null,
/**
 * A PromQL query that shows whether it holds.
 */
verify: string | null, };

export type AutoscalerReport = { name: string, namespace: string,
/**
 * "Active requests at 120 per replica, 1 to 6 replicas".
 */
setup: string, headline: string, caption: string, stats: Array<Stat>, summary: Summary, explanation: Explanation, decisions: Array<DecisionReport>, };

export type AutoscalerSummary = {
/**
 * "llm/chat-vllm".
 */
label: string, isScaledObject: boolean,
/**
 * "Active requests at 120 per replica, 1 to 6 replicas".
 */
setup: string, headline: string,
/**
 * What gives the same YAML without the data; `None` for a pasted autoscaler.
 */
choices: Choices | null, };

export type BeforeAndAfter = { before: Course, after: Course, };

/**
 * As written, before the API server fills in defaults.
 */
export type Behavior = { scaleUp: ScalingRules | null, scaleDown: ScalingRules | null, };

export type Candidate = { id: string, title: string, verdict: Verdict,
/**
 * "120 requests".
 */
target: string,
/**
 * `None` when the data has too little overload to tell.
 */
growth: Growth | null,
/**
 * "stops rising (+1%)".
 */
growthText: string,
/**
 * When it first asks for more replicas than are held, in Unix seconds.
 */
firstAsk: number | null,
/**
 * "2 min before the queue forms", "never".
 */
firstAskText: string,
/**
 * The most replicas that it asks for, before windows, policies and bounds.
 */
mostReplicas: number,
/**
 * The highest value drawn.
 */
peak: number, chart: Chart, };

export type Capacity = { model: CapacityModel,
/**
 * The model as a file.
 */
text: string,
/**
 * "One replica saturates at 8.2 requests/s".
 */
headline: string,
/**
 * Where the model comes from, and how well it predicts.
 */
caption: string,
/**
 * "A step takes 15 ms + 0.86 ms per request + …".
 */
formula: string, stats: Array<Stat>, saturationRate: number,
/**
 * Empty for a model that was not fitted here.
 */
points: Array<CapacityPoint>, accuracy: Accuracy | null,
/**
 * Batch and step seconds at the typical lengths, as far as the data reaches and beyond.
 */
measuredLine: Array<[number, number]>, extrapolatedLine: Array<[number, number]>, notices: Array<Notice>, };

/**
 * A step takes `step_ms`, plus each of the three costs times the requests, new prompt tokens and cached tokens in it.
 */
export type CapacityModel = { version: number, engine: string | null, stepMs: number, requestMs: number, promptTokenMs: number, cachedTokenMs: number,
/**
 * What each request takes outside the batch, as for tokenizing.
 */
overheadMs: number, batchLimit: number,
/**
 * Requests beyond the batch and this many more are rejected.
 */
queueLimit: number | null,
/**
 * The most prompt tokens that one step takes in.
 */
batchTokens: number | null, cacheTokens: number | null,
/**
 * A request is answered in one step, as an embedding is.
 */
singlePass: boolean,
/**
 * How many entries a request adds to the engine's queue gauge.
 */
inputsPerRequest: number, typical: Lengths,
/**
 * A steady demand to simulate when no other is given.
 */
requestsPerSecond: number | null,
/**
 * `None` for a model that was written by hand.
 */
measured: MeasuredRange | null, };

/**
 * One window's mean step, and what a fit that left the window out predicts.
 */
export type CapacityPoint = { batch: number, inputTokens: number, stepSeconds: number, predictedSeconds: number | null, };

/**
 * Gravest first.
 */
export type ChangeOutcome = "regression" | "suspect" | "outlier" | "improvement" | "small" | "unchanged" | "unknown";

/**
 * Sync `i` is at `start + i * step` seconds. Every column has one entry per entry of `syncs`.
 */
export type Chart = { start: number, step: number, syncCount: number,
/**
 * Times are to be shown as offsets from the first sync ("now", "+5 min") rather than by the clock.
 */
relativeTime: boolean,
/**
 * How many syncs pass before the HPA's windows and the query's have a full history.
 */
warmUpSyncs: number,
/**
 * The syncs to draw: at most a few per pixel, chosen to keep every extreme.
 */
syncs: Array<number>, signals: Array<SignalChart>, desired: Array<number>, ready: Array<number>,
/**
 * Pods that wait for a device; empty when none ever does.
 */
pending: Array<number>,
/**
 * What the cluster really ran; empty when the data does not say.
 */
actual: Array<number | null>,
/**
 * The syncs that change the replica count.
 */
events: Array<number>, };

/**
 * What a check looks for.
 */
export type CheckAbout = { id: string, summary: string,
/**
 * Paragraphs, with code between backticks.
 */
explanation: string, };

export type CheckGuide = { checks: Array<CheckAbout>,
/**
 * Shell commands that collect what a check needs of a cluster.
 */
collect: string, example: Document, };

export type CheckRequest = {
/**
 * `configs` is what is checked; the first service's namespace and the start-up time count too.
 */
settings: Settings, subject: CheckSubject, };

export type CheckSubject = "configs" | "preview" | "example";

export type Checked = {
/**
 * "1 error and 2 warnings in 3 autoscalers".
 */
summary: string,
/**
 * The most severe first.
 */
findings: Array<Finding>, skipped: Array<Skipped>,
/**
 * How many findings a comment silenced.
 */
silenced: number,
/**
 * One for each metric of each autoscaler.
 */
traces: Array<Trace>, assumptions: Array<string>, };

export type Choices = { engine: string | null, hardware: Hardware | null, preset: Preset | null,
/**
 * The workload to scale.
 */
name: string | null, namespace: string | null, service: string | null, metric: string | null,
/**
 * Per replica, in the metric's own unit.
 */
target: number | null, min: number | null, max: number | null, behavior: Behavior | null,
/**
 * How long a new pod takes to become ready.
 */
startupSeconds: number | null,
/**
 * `Deployment` or `StatefulSet`.
 */
kind: string | null,
/**
 * The metric's series as Prometheus names them, such as `ray_vllm:num_requests_running`.
 */
series: Array<string>,
/**
 * The labels that carry Kubernetes names, such as `pod=kubernetes_pod_name`. `pod` or `service` among them also
 * decides whether the metric is read per pod or from the Service.
 */
labels: Array<string>,
/**
 * Label values that the series must have, such as `job=chat`: one copy, where pods are scraped twice.
 */
only: Array<string>,
/**
 * The range of the rule's `rate` or `increase`.
 */
windowSeconds: number | null,
/**
 * The name under which the adapter serves the metric.
 */
metricName: string | null,
/**
 * The engine's container and its HTTP port, for the workload patch and the ServiceMonitor.
 */
container: string | null, port: number | null, };

/**
 * What the generated files need to know about the cluster.
 */
export type Cluster = { adapterNamespace: string | null,
/**
 * The adapter's Helm release, Deployment and ConfigMap.
 */
adapterName: string | null, prometheusUrl: string | null,
/**
 * The `release` label that the user's Prometheus selects ServiceMonitors by.
 */
prometheusRelease: string | null,
/**
 * The OPEA chart that is installed, as `helm upgrade` takes it: an application's, or an engine's own.
 */
opeaChart: string | null, };

export type CompareExample = "slower-model" | "scattered-outliers";

export type CompareOptions = {
/**
 * A smaller change passes. 5 by default.
 */
practicalPercent: number | null,
/**
 * The first-token time up to which a replica has capacity. By default, the baseline's where it saturates.
 */
sloTtftSeconds: number | null,
/**
 * The dashboard's address, for links into Preview.
 */
site: string | null, };

export type CompareRequest = {
/**
 * The ids that `Loaded::Results` gave.
 */
baseline: Array<number>, candidate: Array<number>,
/**
 * Stands in for both sides.
 */
example: CompareExample | null, options: CompareOptions, };

export type CompareSide = "baseline" | "candidate";

/**
 * Every metric of one workload, each replayed through its own generated YAML.
 */
export type Comparison = {
/**
 * The engine's id.
 */
engine: string, headline: string,
/**
 * How the replays were set up.
 */
caption: string,
/**
 * What the data shows of saturation, and how that is judged.
 */
saturation: string,
/**
 * The count that every replay is held at.
 */
replicas: number,
/**
 * The stretches in which requests wait, in Unix seconds.
 */
queued: Array<[number, number]>, candidates: Array<Candidate>, absent: Array<Absent>, };

/**
 * The HPA's status conditions. A reason stays until a later sync overwrites it.
 */
export type Conditions = { AbleToScale?: Reason | null, ScalingActive?: Reason | null, ScalingLimited?: Reason | null, };

export type Contender = {
/**
 * On the whole demand: what simulating `yaml` gives.
 */
summary: SimulationSummary,
/**
 * On the time and seed that the search did not see.
 */
unseen: Score, setup: string,
/**
 * "Up 1 pod per 90 s; down 25% per 90 s, after 3 min".
 */
behavior: string,
/**
 * The two figures of the frontier, written out: "3.1" and "2 min".
 */
replicaHours: string, violation: string, yaml: string,
/**
 * What generates it; `None` for a pasted config.
 */
choices: Choices | null, };

/**
 * A former query and its correction, with the same target on the same data.
 */
export type Contrast = { correction: Correction,
/**
 * The loaded data cannot show it, so a synthetic example does.
 */
isSynthetic: boolean, summary: string, former: Trial, corrected: Trial, };

/**
 * A published query that measured the wrong thing, and ours. Both are an adapter rule's `metricsQuery`.
 */
export type Correction = { title: string, text: string, former: string, corrected: string, sources: Array<Source>, };

/**
 * A replay in brief.
 */
export type Course = { headline: string,
/**
 * The most replicas asked for in each of some equal stretches of time.
 */
replicas: Array<number>, };

export type DataSummary = {
/**
 * "vLLM", or "Unknown engine".
 */
title: string,
/**
 * "llm/chat-vllm", "4 pods", "2 h at 15 s".
 */
facts: Array<string>,
/**
 * How many bare scrapes the data consists of; 0 for stored series.
 */
scrapes: number,
/**
 * The data shows one moment, so the replay holds its load and `whatIf` applies.
 */
isMoment: boolean,
/**
 * The loaded example is of another engine than the selected autoscaler, so synthetic data stands in for it.
 */
isStandIn: boolean,
/**
 * The data has the kube-state-metrics series that `Replicas::Observed` needs.
 */
canObserve: boolean,
/**
 * How it came from a server; `None` for files and examples.
 */
fetched: Method | null, workloads: Array<FoundWorkload>, };

export type DecisionReport = {
/**
 * Unix seconds; for bare scrapes, seconds since the last.
 */
time: number, currentReplicas: number, desiredReplicas: number, readyReplicas: number, pendingReplicas: number, reason: Reason, conditions: Conditions, metrics: Array<MetricValue>, };

export type DefaultTarget = { value: number,
/**
 * "120 requests on Gaudi".
 */
text: string,
/**
 * Where the number comes from, and whether anyone has tested it.
 */
provenance: string, };

/**
 * What is left open is sized to the model.
 */
export type DemandShape = { kind: ShapeKind,
/**
 * Requests per second.
 */
rate: number | null, peakRate: number | null, seconds: number | null, };

export type Dispute = { title: string, sides: Array<Side>, conclusion: string, };

/**
 * One file or paste, which may hold several YAML documents.
 */
export type Document = { name: string, text: string, };

/**
 * All about one metric.
 */
export type Entry = { advice: string, picking: string, readings: Array<Reading>,
/**
 * The titles of the engines that have no such metric.
 */
missingIn: Array<string>, sources: Array<Source>, id: string, title: string, verdict: Verdict, measures: string, pros: Array<string>, cons: Array<string>, };

export type Erratum = { claim: string, fact: string, sources: Array<Source>, };

export type Error = { message: string, file: string | null,
/**
 * Counted from 1.
 */
line: number | null, };

/**
 * The text at a location, and the rest of its first and last line.
 */
export type Excerpt = { before: string, marked: string, after: string, };

export type Experiment = {
/**
 * Which of the services or pasted autoscalers it is about.
 */
autoscaler: number,
/**
 * A saved model. Without one, it is fitted to `sweep`, or else to the loaded data.
 */
model: Document | null,
/**
 * Load-test results of one replica, at several loads.
 */
sweep: Array<Document>,
/**
 * The most requests that a replica runs at once, where the data does not reach it.
 */
batchLimit: number | null,
/**
 * A request trace. Without one the demand is `shape`, or else that of the loaded data.
 */
arrivals: Document | null, shape: DemandShape | null,
/**
 * Multiplies the demand.
 */
factor: number | null, routing: Routing, seed: number, sloTtftSeconds: number | null, sloNextTokenSeconds: number | null,
/**
 * Per replica-hour.
 */
price: number | null,
/**
 * The bounds of the search; by default the service's own choices.
 */
min: number | null, max: number | null,
/**
 * Searches on the present metric alone.
 */
keepMetric: boolean, };

/**
 * The field of an `Experiment` that a file belongs in.
 */
export type ExperimentPart = "arrivals" | "model" | "sweep";

export type Explanation = { sync: number,
/**
 * Unix seconds.
 */
time: number,
/**
 * "Why 3 replicas".
 */
title: string, steps: Array<ExplanationStep>, };

export type ExplanationStep = {
/**
 * "Target asks for".
 */
label: string,
/**
 * "⌈372 ÷ 120⌉ = 4".
 */
value: string,
/**
 * The step in a sentence.
 */
detail: string,
/**
 * This step changed the number, or ended the sync.
 */
decisive: boolean, };

export type ExportFormat = "csv" | "json";

/**
 * What to fetch: the series that these settings read, over this time.
 */
export type FetchRequest = { range: TimeRange, settings: Settings,
/**
 * By default the rules are pushed down only where the raw samples would be too many.
 */
method: Method | null,
/**
 * The server is that of the last fetch, so what it said then need not be asked again.
 */
isSameServer: boolean, };

export type File = {
/**
 * A tab's worth: "HPA", "Adapter rule".
 */
label: string,
/**
 * The name that the steps use.
 */
name: string, yaml: string, optional: boolean, };

export type Finding = { id: string, severity: Severity,
/**
 * What is wrong, and what will happen in the cluster. Code is between backticks.
 */
message: string, excerpt: Excerpt,
/**
 * What the user's own data or cluster shows.
 */
evidence: string | null, help: string | null, fix: Fix | null, file: string, line: number, column: number, endLine: number, endColumn: number, };

export type Fix = { title: string,
/**
 * The lines that go, each after `-`, and those that come, each after `+`.
 */
diff: Array<string>, edits: Array<Replacement>,
/**
 * `None` without data.
 */
replay: BeforeAndAfter | null, };

export type Fixed = {
/**
 * Every document given, in order.
 */
documents: Array<Document>,
/**
 * The findings whose fixes were applied.
 */
applied: Array<Finding>,
/**
 * What remains.
 */
checked: Checked, };

/**
 * Every choice as resolved, with the alternatives.
 */
export type Form = { engine: Pick<string>, hardware: Pick<Hardware>, preset: Pick<Preset>, metric: Pick<string>, target: TargetControl, min: number, max: number, startupSeconds: number,
/**
 * `None` leaves scaling to Kubernetes's built-in rules.
 */
behavior: Behavior | null, kind: string, name: string, namespace: string,
/**
 * `None` when the metric is read per pod, without a Service.
 */
service: string | null,
/**
 * The names that are stand-ins, to be flagged when the YAML is copied.
 */
placeholders: Array<Setting>, card: MetricCard, };

export type Format = "adapter" | "adapter-values" | "keda" | "opea-values" | "opea-adapter" | "kserve" | "kserve-keda";

export type FoundWorkload = {
/**
 * "llm/chat-vllm (vLLM)".
 */
label: string,
/**
 * The choices that select it.
 */
choices: Choices, };

export type Generated = { assumptions: Array<Assumption>, notices: Array<Notice>, format: Pick<Format>,
/**
 * The files that make up `yaml`, then the optional ones.
 */
files: Array<File>,
/**
 * What `replicast generate` prints.
 */
yaml: string,
/**
 * What the cluster will run, for `Setup::parse`: `yaml` itself, or what a chart or an operator makes of it.
 */
runsAs: string,
/**
 * The choices that this format cannot carry and the rules that it replaces, and what runs instead.
 */
dropped: Array<string>, steps: Array<Step>, };

export type Growth = {
/**
 * The metric's median per pod under the shortest third of the queues.
 */
from: number,
/**
 * The same under the longest third.
 */
to: number, keepsRising: boolean, };

export type Hardware = "cpu" | "gaudi" | "rocm" | "nvidia";

export type HeatCell = {
/**
 * Indices into `Judgement::kpis`, one for each load.
 */
kpis: Array<number>,
/**
 * From -3, much better, to 3, much worse.
 */
heat: number, text: string, interval: string,
/**
 * The gravest among the loads.
 */
outcome: ChangeOutcome, };

export type HeatMap = { kpis: Array<string>, rows: Array<HeatRow>, };

/**
 * One model on one runtime, over all its loads.
 */
export type HeatRow = { title: string, cells: Array<HeatCell | null>, };

export type Holding = "autoscaler" | "adapterRules" | "workload";

export type Judgement = { verdict: ReleaseVerdict,
/**
 * One sentence.
 */
reason: string, practicalPercent: number,
/**
 * When inconclusive: about how many more runs would settle it.
 */
furtherRuns: number | null,
/**
 * Where the noise was read from.
 */
noise: string, patterns: Array<Pattern>, kpis: Array<KpiChange>, heatMap: HeatMap, sweeps: Array<Sweep>, unpaired: Array<Unpaired>, assumptions: Array<string>,
/**
 * The whole report, for a pull request or a job summary.
 */
markdown: string, };

export type KpiChange = { model: string, runtime: string, load: string, kpi: string, unit: string, higherIsBetter: boolean,
/**
 * What the baseline's runs or history predict.
 */
baseline: number, candidate: number,
/**
 * Null for failures and other counts, which are usually zero.
 */
changePercent: number | null, intervalPercent: [number, number] | null, isWorse: boolean, outcome: ChangeOutcome, };

/**
 * Mean tokens per request.
 */
export type Lengths = { inputTokens: number, outputTokens: number, };

export type Level = "error" | "warning" | "question" | "info";

export type LinkState = "healthy" | "broken" | "unseen" | "unreached";

export type ListedWorkload = {
/**
 * How many came and went, as far as the server's index tells.
 */
pods: number,
/**
 * "llm/chat-vllm (vLLM)".
 */
label: string,
/**
 * The choices that select it.
 */
choices: Choices, };

/**
 * What a paste or a file turned out to be.
 */
export type Loaded = { "data": { added: boolean, } }
  | { "config": { document: Document, holds: Array<Holding>,
/**
 * Of its autoscalers and workloads: "llm/chat".
 */
names: Array<string>, } }
  | { "results": { id: number, runs: number, } }
  | { "experiment": { document: Document, part: ExperimentPart, } };

/**
 * How far the data reached. The model extrapolates beyond it.
 */
export type MeasuredRange = { largestBatch: number,
/**
 * Requests queued behind a full batch.
 */
saturated: boolean, longest: Lengths, };

/**
 * Who runs the rules' queries.
 */
export type Method = "raw" | "push-down";

export type MetricCard = { id: string, title: string, verdict: Verdict, measures: string, pros: Array<string>, cons: Array<string>, };

export type MetricValue = { name: string,
/**
 * What the metrics API serves on the recorded data; the mean over pods for a per-pod metric.
 */
value: number | null, };

/**
 * Something the user should know or answer.
 */
export type Notice = { level: Level, text: string,
/**
 * The control that answers it.
 */
setting: Setting | null,
/**
 * A value worth trying there.
 */
suggestion: number | null, };

export type Origin = "chosen" | "detected" | "default";

export type Outcome = { headline: string,
/**
 * What kind of result this is, and what it cannot tell.
 */
caption: string, stats: Array<Stat>,
/**
 * The replicas that the replay started from.
 */
initialReplicas: number, startupSeconds: number, chart: Chart, explanation: Explanation, };

/**
 * One way to install the autoscalers.
 */
export type Output = { format: Pick<Format>,
/**
 * The files that make up `yaml`, then the optional ones.
 */
files: Array<File>,
/**
 * What `replicast generate` prints.
 */
yaml: string,
/**
 * What the cluster will run, for `Setup::parse`: `yaml` itself, or what a chart or an operator makes of it.
 */
runsAs: string,
/**
 * The choices that this format cannot carry and the rules that it replaces, and what runs instead.
 */
dropped: Array<string>, steps: Array<Step>, };

/**
 * An empty option is left to detection or to its default, as is `auto` in one that is picked from a list.
 */
export type PanelOptions = { engine: string, hardware: string, namespace: string, workload: string, preset: string, metric: string, target: string, min: string, max: string, startup: string,
/**
 * An HPA's `behavior`, as YAML.
 */
behavior: string,
/**
 * The user's own autoscaler, adapter rules or Deployment.
 */
yaml: string, format: string,
/**
 * The first-token goal of the recommendation.
 */
goal: string, };

export type PanelSetup = { settings: Settings,
/**
 * About the loaded frames.
 */
warnings: Array<string>,
/**
 * What to ask the data source for, if the frames turn out to be of no use.
 */
queries: Array<SuggestedQuery>,
/**
 * Selects what a model of one replica is fitted to.
 */
tuning_query: string, goal_seconds: number | null, };

/**
 * KPIs that moved together. What they do not share is null.
 */
export type Pattern = { text: string, model: string | null, runtime: string | null, load: string | null, kpi: string | null, kpiCount: number,
/**
 * Null for failures and other counts, which are usually zero.
 */
changePercent: number | null, intervalPercent: [number, number] | null, isWorse: boolean, outcome: ChangeOutcome, };

export type Pick<Id> = { value: Id, origin: Origin, options: Array<PickOption<Id>>, };

export type PickOption<Id> = { id: Id, label: string,
/**
 * A word or two, such as "recommended" or "needs a second scrape".
 */
note: string | null, };

export type Policy = { type: PolicyKind, value: number, periodSeconds: number, };

export type PolicyKind = "Pods" | "Percent";

export type Preset = "recommended" | "opea";

export type Preview = { data: DataSummary,
/**
 * One per service, or per pasted autoscaler.
 */
autoscalers: Array<AutoscalerSummary>,
/**
 * The controls of the selected service. `None` when a pasted autoscaler replaces them.
 */
form: Form | null,
/**
 * `None` when a pasted autoscaler replaces the choices.
 */
output: Output | null,
/**
 * `None` when there is nothing to replay; a notice then says why.
 */
outcome: Outcome | null, notices: Array<Notice>, assumptions: Array<Assumption>, };

/**
 * Times are Unix seconds. Any of `start`, `end` and `step` makes it a range query; what is left out is the data's
 * start or end, or 15 s.
 */
export type QueryRequest = { expr: string, time: number | null, start: number | null, end: number | null, step: number | null, };

/**
 * How a metric is read from one engine, or on one kind of hardware.
 */
export type Reading = {
/**
 * The id of the engine or hardware; `kubelet` for a resource metric.
 */
id: string, title: string,
/**
 * Set when a device's exporter reports it.
 */
hardware: Hardware | null,
/**
 * PromQL; `None` for a resource metric, which needs no rule.
 */
query: string | null, note: string | null, targets: Array<DefaultTarget>, };

/**
 * Spelled as `kubectl describe hpa` shows them.
 */
export type Reason = "SucceededGetScale" | "SucceededRescale" | "ReadyForNewScale" | "ScaleUpStabilized" | "ScaleDownStabilized" | "ScalingDisabled" | "ValidMetricFound" | "FailedGetObjectMetric" | "FailedGetExternalMetric" | "FailedGetPodsMetric" | "FailedGetResourceMetric" | "FailedGetContainerResourceMetric" | "DesiredWithinRange" | "ScaleUpLimit" | "ScaleDownLimit" | "TooManyReplicas" | "TooFewReplicas";

export type Reference = { principle: Topic,
/**
 * Best first.
 */
metrics: Array<Entry>, disputes: Array<Dispute>, errata: Array<Erratum>, corrections: Array<Correction>, topics: Array<Topic>, };

export type ReleaseVerdict = "regression" | "no-regression" | "inconclusive";

export type Replacement = { text: string, file: string, line: number, column: number, endLine: number, endColumn: number, };

export type ReplaySettings = {
/**
 * By default the replay starts from the pods seen in the data.
 */
replicas: Replicas | null,
/**
 * Overrides every service's start-up time, and sets it for pasted autoscalers.
 */
startupSeconds: number | null,
/**
 * Unix seconds.
 */
start: number | null, end: number | null,
/**
 * What several bare scrapes are.
 */
scrapes: Scrapes | null,
/**
 * The time between bare scrapes that are moments.
 */
scrapeIntervalSeconds: number | null,
/**
 * A value per recorded pod to try in place of the one that a single moment shows.
 */
whatIf: number | null,
/**
 * Keeps a series' last value for Prometheus's five minutes, instead of ending it at its first missed scrape.
 */
keepStale: boolean,
/**
 * A pod's request (cores or bytes), for Utilization targets when neither data nor YAML gives it.
 */
request: number | null,
/**
 * How many pods on accelerators the cluster can run, over all autoscalers.
 */
devices: number | null, };

export type Replicas = "observed" | number;

export type Report = { data: DataSummary, assumptions: Array<Assumption>, notices: Array<Notice>, autoscalers: Array<AutoscalerReport>, };

export type Request = { "loadExample": { engine: string, hardware: Hardware, } }
  | { "listWorkloads": { range: TimeRange, } }
  | { "fetch": FetchRequest }
  | { "answer": { status: number, body: string, } }
  | { "preview": { settings: Settings, viewport: Viewport, } }
  | { "explain": { autoscaler: number, sync: number, } }
  | { "replay": { settings: Settings,
/**
 * The time whose decision is explained, in Unix seconds; the most telling one by default.
 */
explain: number | null, } }
  | { "export": { settings: Settings, format: ExportFormat, } }
  | { "generate": { settings: Settings, } }
  | { "panel": { options: PanelOptions, } }
  | { "capacity": { settings: Settings, experiment: Experiment, } }
  | { "simulate": { settings: Settings, experiment: Experiment,
/**
 * Another config to run on the same requests.
 */
versus: Array<Document>, } }
  | { "tune": { settings: Settings, experiment: Experiment, } }
  | { "beginTuning": { settings: Settings, experiment: Experiment, } } | "continueTuning"
  | { "query": QueryRequest }
  | { "compare": CompareRequest }
  | { "check": CheckRequest }
  | { "fix": { check: CheckRequest, finding: number | null, } } | "checkGuide"
  | { "guide": { metric: string | null, engine: string | null, } }
  | { "guideComparison": { settings: Settings, viewport: Viewport, } }
  | { "guideContrasts": { settings: Settings, viewport: Viewport, } };

export type Response = { "loaded": Loaded }
  | { "live": Turn }
  | { "preview": Preview }
  | { "explanation": Explanation }
  | { "panel": PanelSetup }
  | { "replay": Report }
  | { "export": string }
  | { "generate": Generated }
  | { "capacity": Capacity }
  | { "simulate": Simulation }
  | { "tune": Tuned }
  | { "beginTuning": TuneProgress }
  | { "continueTuning": TuneProgress }
  | { "query": string }
  | { "compare": Judgement }
  | { "guide": Reference }
  | { "check": Checked }
  | { "fix": Fixed }
  | { "checkGuide": CheckGuide }
  | { "guideComparison": Comparison }
  | { "guideContrasts": Array<Contrast> };

export type Routing = "service" | "least-loaded";

export type ScalingRules = { stabilizationWindowSeconds: number | null, selectPolicy: SelectPolicy | null, policies: Array<Policy> | null, tolerance: string | number | null, };

export type Score = { replicaHours: number, sloViolationSeconds: number, };

export type Scrapes = "pods" | "moments";

export type SelectPolicy = "Max" | "Min" | "Disabled";

/**
 * Named like the command line's flags.
 */
export type Setting = "engine" | "hardware" | "name" | "namespace" | "service" | "kind" | "series" | "labels" | "only" | "window" | "metric" | "target" | "min" | "max" | "replicas" | "startup" | "scrapes" | "scrape-interval" | "what-if" | "keep-stale" | "request" | "devices";

/**
 * Everything that the user has set, apart from the data.
 */
export type Settings = {
/**
 * One entry per workload to scale. None stands for one with every choice left open.
 */
services: Array<Choices>,
/**
 * Pasted YAML. Its autoscalers replace `services`; an adapter config alone is the base to merge into.
 */
configs: Array<Document>, format: Format, cluster: Cluster, replay: ReplaySettings, };

export type Severity = "error" | "warning" | "info";

export type ShapeKind = "steady" | "step" | "ramp" | "spike" | "daily";

export type Side = { source: Source, says: string, };

export type SignalChart = { title: string,
/**
 * What the dashed line is: "target × ready replicas" or "target".
 */
thresholdLabel: string, values: Array<number | null>, thresholds: Array<number>, };

export type SimulatedRun = { summary: SimulationSummary,
/**
 * "Active requests at 120 per replica, 1 to 6 replicas".
 */
setup: string, headline: string, stats: Array<Stat>, course: SimulationCourse, };

export type Simulation = {
/**
 * Another config on the same requests.
 */
versus: SimulatedRun | null, summary: SimulationSummary,
/**
 * "Active requests at 120 per replica, 1 to 6 replicas".
 */
setup: string, headline: string, stats: Array<Stat>, course: SimulationCourse, capacity: Capacity,
/**
 * "19,366 requests in 58 min, from conv.csv".
 */
demand: string,
/**
 * The shape with nothing left open, where the demand is one.
 */
shape: DemandShape | null,
/**
 * Unix seconds, where the demand has dates.
 */
start: number | null, sloTtftSeconds: number, startupSeconds: number, assumptions: Array<Assumption>, notices: Array<Notice>, };

/**
 * The run over time. Each point stands for `step_seconds`, and shows the worst of its intervals.
 */
export type SimulationCourse = { stepSeconds: number, requestsPerSecond: Array<number>, p95TtftSeconds: Array<number | null>, missed: Array<boolean>, waiting: Array<number>, replicas: Array<number>, ready: Array<number>, rejected: Array<number>,
/**
 * Replica-hours so far, times their price where one is given.
 */
cost: Array<number>, };

/**
 * Latencies are of the requests that were served.
 */
export type SimulationSummary = { meanTtftSeconds: number, p95TtftSeconds: number, meanLatencySeconds: number, replicaHours: number, sloViolationSeconds: number,
/**
 * Replica-hours times their price, where one is given.
 */
cost: number | null, peakReplicas: number, requests: number, completed: number, rejected: number, durationSeconds: number, };

/**
 * A check that could not run, or a file that could not be checked.
 */
export type Skipped = { id: string, reason: string, };

export type Source = { title: string, url: string, };

/**
 * What a step is for, so that a script can pick the ones it needs.
 */
export type Stage = "configure" | "scraped" | "first-request" | "stored" | "installed" | "back-up" | "merge" | "load" | "restart" | "listed" | "alone" | "apply" | "reading";

export type Stat = { value: string, label: string, };

export type Step = { stage: Stage, title: string, command: string, expect: string, };

export type SuggestedQuery = { purpose: string, expr: string, };

export type Summary = { initialReplicas: number, finalReplicas: number, lowestReplicas: number, peakReplicas: number,
/**
 * The most that the metrics asked for, before windows, policies and bounds.
 */
wantedReplicas: number, peakPending: number, scalingEvents: number, replicaHours: number,
/**
 * The time during which a metric was above what the ready replicas' target allows.
 */
secondsAboveTarget: number,
/**
 * The time during which the HPA could not decide for want of a metric.
 */
secondsWithoutMetric: number, };

/**
 * One model on one runtime at several loads.
 */
export type Sweep = { title: string, curves: Array<SweepCurve>, capacity: SweepCapacity | null,
/**
 * What follows for the target, or why nothing does.
 */
advice: string, };

export type SweepCapacity = { ttftGoalSeconds: number, before: SweepLimit, after: SweepLimit,
/**
 * Active requests per replica. It is `before`'s unless the change is more than noise.
 */
target: number,
/**
 * Opens Preview with that target.
 */
link: string, };

/**
 * A KPI against the active requests per replica.
 */
export type SweepCurve = { title: string, unit: string, baseline: Array<[number, number]>, candidate: Array<[number, number]>, };

/**
 * The most that one replica serves within the goal.
 */
export type SweepLimit = { activeRequests: number, tokensPerSecond: number, target: number,
/**
 * The sweep ended before the limit was reached.
 */
isLowerBound: boolean, };

export type TargetControl = { value: number, default: number, unit: string,
/**
 * The slider's range and step. They follow the default, so that they hold still during a drag.
 */
low: number, high: number, step: number,
/**
 * Where the default comes from, and whether anyone has tested it.
 */
provenance: string, };

/**
 * In Unix seconds. By default it ends just before `now`, and starts `seconds` before its end.
 */
export type TimeRange = { now: number, seconds: number, start: number | null, end: number | null, };

export type Topic = { title: string, points: Array<string>, sources: Array<Source>, };

/**
 * One metric's way from Prometheus to the HPA.
 */
export type Trace = {
/**
 * "llm/chat-vllm".
 */
autoscaler: string, metric: string, links: Array<TraceLink>,
/**
 * The query's result at the data's end, before it becomes thousandths; the mean over pods for a Pods metric.
 */
value: number | null, };

export type TraceLink = { stage: TraceStage, state: LinkState, detail: string,
/**
 * For a broken link, the closest thing that would have matched.
 */
nearest: string | null, };

export type TraceStage = "adapter" | "series" | "labels" | "name" | "query" | "result" | "quantity" | "proposal";

/**
 * What one rule and target make of the data.
 */
export type Trial = {
/**
 * When it first asks for more replicas than are held, in Unix seconds.
 */
firstAsk: number | null,
/**
 * "2 min before the queue forms", "never".
 */
firstAskText: string,
/**
 * The most replicas that it asks for, before windows, policies and bounds.
 */
mostReplicas: number,
/**
 * The highest value drawn.
 */
peak: number, chart: Chart, };

export type TuneProgress = {
/**
 * In simulations.
 */
done: number, total: number, result: Tuned | null, };

export type TuneRecommendation = { meetsGoal: boolean,
/**
 * It is the present config.
 */
isBaseline: boolean, reason: string,
/**
 * How it and the present config did on what the search did not see.
 */
judgement: string,
/**
 * Its figures beside the present config's.
 */
stats: Array<Stat>,
/**
 * On the whole demand: what simulating `yaml` gives.
 */
summary: SimulationSummary,
/**
 * On the time and seed that the search did not see.
 */
unseen: Score, setup: string,
/**
 * "Up 1 pod per 90 s; down 25% per 90 s, after 3 min".
 */
behavior: string,
/**
 * The two figures of the frontier, written out: "3.1" and "2 min".
 */
replicaHours: string, violation: string, yaml: string,
/**
 * What generates it; `None` for a pasted config.
 */
choices: Choices | null, };

export type Tuned = {
/**
 * The user's present config.
 */
baseline: Contender, recommended: TuneRecommendation,
/**
 * The configs that no other beats in both cost and violation, cheapest first.
 */
frontier: Array<Contender>, configsTried: number,
/**
 * The bounds of the search.
 */
min: number, max: number, capacity: Capacity,
/**
 * "19,366 requests in 58 min, from conv.csv".
 */
demand: string,
/**
 * The shape with nothing left open, where the demand is one.
 */
shape: DemandShape | null,
/**
 * Unix seconds, where the demand has dates.
 */
start: number | null, sloTtftSeconds: number, startupSeconds: number, assumptions: Array<Assumption>, notices: Array<Notice>, };

export type Turn = { "ask": Ask }
  | { "listed": { workloads: Array<ListedWorkload>, warnings: Array<string>, } }
  | { "fetched": { method: Method, } };

/**
 * A test that only one side has.
 */
export type Unpaired = { side: CompareSide, model: string, runtime: string, load: string,
/**
 * Empty when the whole run has no partner.
 */
kpis: Array<string>, };

export type Verdict = "recommended" | "usable" | "needs-tuning" | "unsuitable";

/**
 * The part of a preview that the user is looking at.
 */
export type Viewport = {
/**
 * An index into `Preview::autoscalers`.
 */
autoscaler: number,
/**
 * The chart's width in CSS pixels.
 */
width: number,
/**
 * The first and last sync to draw; all by default.
 */
zoom: [number, number] | null,
/**
 * The sync to explain; the most telling one by default.
 */
sync: number | null, };
