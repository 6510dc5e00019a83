#include "widgets/embedding_flow.h"

#include "sessions/embedding.h"
#include "sessions/embedding_snapshot.h"
#include "widgets/machine_settings.h"
#include "widgets/session_flow.h"

#include <algorithm>

namespace headway {
namespace {

using Post = WorkerLink::Post;

constexpr std::array modelChannels{Channel::Embed, Channel::Vocabulary, Channel::Blend};

} // namespace

EmbeddingFlow::EmbeddingFlow(WorkerLink& link, SessionFlow& session, QObject* parent)
    : QObject(parent), m_link(link), m_session(session) {
    m_rest.setSingleShot(true);
    m_rest.setInterval(300);
    connect(&m_rest, &QTimer::timeout, this, &EmbeddingFlow::refineBlend);
    connect(&link, &WorkerLink::started, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            stop();
            for (const Channel quick : {Channel::EmbedRun, Channel::WordMap, Channel::Neighbours}) {
                m_link.cancel(quick);
            }
        }
    });
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            restore();
        } else if (channel == Channel::Embed && m_view.blend != 100) {
            // The blends lack any new word, and the request stopped their reading.
            m_rest.start();
        }
    });
}

bool EmbeddingFlow::working() const {
    return std::any_of(modelChannels.begin(), modelChannels.end(),
                       [this](Channel channel) { return m_link.busy(channel); });
}

bool EmbeddingFlow::canRefineBlend() const {
    return m_run && m_run->mayBlend() && !m_run->request.models.front().isAbsent() &&
           !m_run->request.models.back().isAbsent();
}

void EmbeddingFlow::stop() {
    for (const Channel channel : modelChannels) {
        m_link.cancel(channel);
    }
    // Last, since the end of an Embed request starts it.
    m_rest.stop();
}

void EmbeddingFlow::restore() {
    // Nothing of the last session may be looked up in this one, even if this one cannot be read.
    m_view = {};
    present(nullptr);
    emit modelsChanged();
    const auto work = [this](Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        post([this, snapshot = takeEmbeddingSnapshot(workbench)] {
            if (snapshot.run) {
                m_view = snapshot.view;
                present(snapshot.run);
                emit modelsChanged();
                emit restored();
            }
        });
    };
    m_link.request(Channel::EmbedRun, Urgency::Immediate, work);
}

EmbedRun EmbeddingFlow::localRun() const {
    EmbedRun run = *m_run;
    for (ComparedModel& model : run.request.models) {
        model.choice = onThisMachine(model.choice);
    }
    return run;
}

void EmbeddingFlow::showModels(const std::vector<std::string>& names) {
    const EmbedRequest shown = m_run ? localRun().request : EmbedRequest();
    EmbedRequest request{{}, shown.words, m_view.map.seed};
    for (const std::string& name : names) {
        const auto known =
            std::find_if(shown.models.begin(), shown.models.end(),
                         [&](const auto& model) { return model.choice.name == name; });
        request.models.push_back(known != shown.models.end() ? *known : ComparedModel{{name}});
        // A folder may have been trained anew.
        if (ComparedModel& model = request.models.back();
            model.choice.revision.empty() && !model.isAbsent()) {
            model.fingerprint.clear();
        }
    }
    stop();
    submit(request, [this](const EmbedRunPtr& run) { turnTo(run); });
}

void EmbeddingFlow::showRun(RunId id) {
    stop();
    const auto work = [this, id](Workbench& workbench, const Progress& /*progress*/,
                                 const Post& post) {
        post([this, run = requireEmbedRun(workbench, id)] { turnTo(run); });
    };
    m_link.request(Channel::EmbedRun, Urgency::Immediate, work);
}

void EmbeddingFlow::addWords(const std::vector<std::string>& words) {
    if (!m_run || words.empty()) {
        return;
    }
    const auto select = [this, word = words.back()](const EmbedRunPtr& run) {
        m_view.word = word;
        std::erase(m_view.map.hidden, run->comparison.terms[*run->comparison.find(word)].group);
        run->spaces == m_run->spaces ? present(run) : turnTo(run);
        remember();
        emit wordsAdded();
    };
    const auto onShow = [this](const std::string& word) { return m_run->comparison.find(word); };
    if (std::all_of(words.begin(), words.end(), onShow)) {
        select(m_run);
        return;
    }
    EmbedRequest request = m_link.busy(Channel::Embed) ? m_pending : localRun().request;
    request.words.insert(request.words.end(), words.begin(), words.end());
    submit(request, select);
}

void EmbeddingFlow::removeSelectedWord() {
    EmbedRequest request = m_link.busy(Channel::Embed) ? m_pending : localRun().request;
    if (std::erase(request.words, m_view.word) > 0) {
        submit(request, [this](const EmbedRunPtr& run) {
            m_view.word.clear();
            run->spaces == m_run->spaces ? present(run) : turnTo(run);
            remember();
        });
    }
}

void EmbeddingFlow::submit(const EmbedRequest& request,
                           const std::function<void(const EmbedRunPtr&)>& take) {
    if (m_link.busy(Channel::Session)) {
        return;
    }
    m_link.cancel(Channel::Blend);
    m_pending = request;
    m_pending.seed = m_view.map.seed;
    for (ComparedModel& model : m_pending.models) {
        model.choice = onThisMachine(model.choice);
    }
    const auto work = [this, asked = m_pending, take](Workbench& workbench,
                                                      const Progress& progress, const Post& post) {
        m_session.ensureFile(workbench, post);
        post([take, run = embed(workbench, asked, progress)] { take(run); });
    };
    m_link.request(Channel::Embed, Urgency::Interactive, work);
}

void EmbeddingFlow::turnTo(const EmbedRunPtr& run) {
    m_link.cancel(Channel::Vocabulary);
    m_link.cancel(Channel::Blend);
    m_view.startOn(*run);
    present(run);
    remember();
    emit modelsChanged();
}

void EmbeddingFlow::present(const EmbedRunPtr& run) {
    m_run = run;
    if (run) {
        m_view.run = run->id;
    } else {
        m_maps.reset();
    }
    remap();
    lookUp(false);
    emit changed();
}

void EmbeddingFlow::askForNeighbours(const std::string& word) {
    m_view.word = word;
    lookUp(true);
    remember();
    emit changed();
}

void EmbeddingFlow::editMap(const std::function<void(MapOptions&)>& change) {
    const MapOptions before = m_view.map;
    change(m_view.map);
    if (m_view.map != before) {
        present(m_run);
        remember();
    }
}

void EmbeddingFlow::setBlend(int percent) {
    m_view.blend = percent;
    m_rest.start();
    emit changed();
}

void EmbeddingFlow::remap() {
    if (!m_run) {
        m_link.cancel(Channel::WordMap);
        return;
    }
    const auto work = [this, run = m_run, options = m_view.map](Workbench& /*workbench*/,
                                                                const Progress& /*progress*/,
                                                                const Post& post) {
        post([this, maps = std::make_shared<const WordMaps>(mapWords(run->comparison, options))] {
            m_maps = maps;
            emit changed();
        });
    };
    m_link.request(Channel::WordMap, Urgency::Immediate, work);
}

void EmbeddingFlow::lookUp(bool readsVocabulary) {
    const auto term = m_run ? m_run->comparison.find(m_view.word) : std::nullopt;
    if (!term || m_link.busy(Channel::Session)) {
        m_link.cancel(Channel::Neighbours);
        m_readings.clear();
        return;
    }
    // The leans need no worker, so they never stand under another word.
    m_readings = readTerm(m_run->comparison, *term, m_view.map.layer);
    const auto work = [this, run = m_run, term, layer = m_view.map.layer, readsVocabulary](
                          Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        post([this, readsVocabulary, readings = lookUpTerm(workbench, *run, *term, layer)] {
            m_readings = readings;
            if (readsVocabulary) {
                readVocabulary();
            }
            emit changed();
        });
    };
    m_link.request(Channel::Neighbours, Urgency::Immediate, work);
}

void EmbeddingFlow::readVocabulary() {
    std::vector<std::size_t> unread;
    for (std::size_t model = 0; model < m_readings.size(); ++model) {
        if (m_readings[model].neighbours.empty()) {
            unread.push_back(model);
        }
    }
    if (unread.empty() || m_link.busy(Channel::Vocabulary)) {
        return;
    }
    const auto work = [this, run = localRun(), unread](Workbench& workbench,
                                                       const Progress& progress, const Post& post) {
        for (const std::size_t model : unread) {
            headway::readVocabulary(workbench, run, model, progress);
            post([this] { lookUp(false); });
        }
    };
    m_link.request(Channel::Vocabulary, Urgency::Background, work);
}

void EmbeddingFlow::refineBlend() {
    remember();
    if (m_view.blend == 100 || !canRefineBlend() || m_link.busy(Channel::Embed) ||
        m_link.busy(Channel::Session)) {
        return;
    }
    // The slider's own position first; the stops then make its next move truer.
    std::vector<int> percents{m_view.blend};
    percents.insert(percents.end(), blendStops.begin(), blendStops.end());
    const auto work = [this, start = localRun(),
                       percents](Workbench& workbench, const Progress& progress, const Post& post) {
        EmbedRun run = start;
        for (const int percent : percents) {
            const EmbedRunPtr blended = withBlend(workbench, run, percent, progress);
            if (blended->comparison.blends.size() != run.comparison.blends.size()) {
                post([this, blended] {
                    m_run = blended;
                    remap();
                });
            }
            run = *blended;
        }
    };
    m_link.request(Channel::Blend, Urgency::Interactive, work);
}

void EmbeddingFlow::remember() {
    if (m_run) {
        m_link.writeUnlessSwitching(
            [view = m_view](Workbench& workbench) { rememberEmbeddingView(workbench, view); });
    }
}

} // namespace headway
