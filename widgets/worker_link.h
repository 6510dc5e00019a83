#pragma once

#include "sessions/progress_meter.h"
#include "sessions/worker.h"

#include <QObject>

#include <functional>
#include <map>

namespace headway {

/// The views that ask the worker for things. Each one's newest request replaces its older ones.
enum class Channel {
    Session,
    SaveAs,
    Export,
    Probe,
    Prepare,
    Answer,
    Scatter,
    Runs,
    Models,
    Show,
    Embed,
    EmbedRun,
    WordMap,
    Neighbours,
    Vocabulary,
    Blend,
    Bias,
    BiasRun,
    Pairs,
    Train,
    TrainRun,
    Evaluate,
    Overrule,
    Baseline,
    BaselineRun,
    Downstream,
    DownstreamCost,
    DownstreamRun,
    Audit,
    AuditCost,
    AuditRun,
    ModelSize,
    DataPreview,
    Tokens,
    Concepts,
    Import,
    HeadMap,
    HeadMapRun,
    HeadDetail,
    RunEdit,
    RunDetail,
    Repeat,
    Presets
};

/// Joins the GUI thread to the worker. Whatever an outdated request sends back is dropped here, so
/// no view ever sees a stale result.
class WorkerLink : public QObject {
    Q_OBJECT
public:
    /// Called on the worker; has a function run on the GUI thread if the request is still current.
    using Post = std::function<void(std::function<void()>)>;
    /// Runs on the worker, so it must touch widgets and their state only through Post.
    using Work = std::function<void(Workbench&, const Progress&, const Post&)>;

    void request(Channel channel, Urgency urgency, Work work);
    /// A quick write that nothing replaces, and that is finished even if the window closes.
    void write(std::function<void(Workbench&)> work);
    /// The same, unless sessions are being switched: it would land in the wrong one.
    void writeUnlessSwitching(std::function<void(Workbench&)> work);
    void cancel(Channel channel);
    bool busy(Channel channel) const { return m_current.contains(channel); }
    bool idle() const { return m_current.empty(); }

signals:
    void started(headway::Channel channel);
    /// `fraction` is negative when the total is unknown.
    void progressed(headway::Channel channel, const QString& text, double fraction);
    void warned(headway::Channel channel, const QString& message);
    void failed(headway::Channel channel, const headway::Failure& failure);
    /// After a result, a failure or a cancellation.
    void ended(headway::Channel channel);

private:
    struct Request {
        quint64 number = 0;
        ProgressMeter meter;
    };
    void end(Channel channel);

    quint64 m_requests = 0;
    std::map<Channel, Request> m_current;
    /// Last, so that its thread has ended before anything else goes.
    Worker m_worker;
};

} // namespace headway
