#include "app/gui/stop_question.h"

#include "widgets/worker_link.h"

#include <QMessageBox>

#include <algorithm>

namespace headway {

bool agreesToStopWork(QWidget* window, const WorkerLink& link) {
    struct Question {
        std::vector<Channel> channels;
        QString title;
        QString text;
    };
    const std::vector<Question> questions{
        {{Channel::Train, Channel::Downstream},
         QMessageBox::tr("A training is under way"),
         QMessageBox::tr("Pause it and go on? It writes a checkpoint, and can be resumed from this "
                         "session. No keeps it training.")},
        {{Channel::Evaluate, Channel::Bias, Channel::Audit},
         QMessageBox::tr("An evaluation is under way"),
         QMessageBox::tr("Stop it? What it has measured is saved, and asking again resumes it.")},
        {{Channel::Repeat},
         QMessageBox::tr("A run is being repeated"),
         QMessageBox::tr("Stop it? What it has measured is saved, and asking again resumes it.")},
        {{Channel::HeadMap},
         QMessageBox::tr("The heads are being measured"),
         QMessageBox::tr("Stop it? The map is not kept.")},
        {{Channel::Baseline},
         QMessageBox::tr("A baseline is being made"),
         QMessageBox::tr("Stop it? No model is written.")},
        {{Channel::Export},
         QMessageBox::tr("An export is under way"),
         QMessageBox::tr("Stop it? Nothing is written.")},
        {{Channel::Probe},
         QMessageBox::tr("Probing is under way"),
         QMessageBox::tr("Stop probing? Finished results are already saved.")}};
    for (const auto& [channels, title, text] : questions) {
        if (std::ranges::any_of(channels, [&](Channel channel) { return link.busy(channel); })) {
            return QMessageBox::question(window, title, text) == QMessageBox::Yes;
        }
    }
    return true;
}

} // namespace headway
