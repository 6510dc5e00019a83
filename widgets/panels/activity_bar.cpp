#include "widgets/panels/activity_bar.h"

#include "widgets/controls/elided_label.h"

#include <QProgressBar>
#include <QVBoxLayout>

#include <algorithm>

namespace headway {

ActivityBar::ActivityBar(const QString& name, WorkerLink& link, const std::set<Channel>& channels) {
    constexpr int steps = 1000;
    auto* label = new ElidedLabel(name);
    auto* bar = new QProgressBar;
    bar->setTextVisible(false);
    bar->setFixedHeight(6);
    QSizePolicy keepsRoom = bar->sizePolicy();
    keepsRoom.setRetainSizeWhenHidden(true);
    bar->setSizePolicy(keepsRoom);
    bar->hide();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 0, 0, 0);
    layout->setSpacing(2);
    layout->addWidget(label);
    layout->addWidget(bar);

    connect(&link, &WorkerLink::progressed, this,
            [=](Channel channel, const QString& text, double fraction) {
                if (channels.contains(channel)) {
                    label->setText(text);
                    bar->setRange(0, fraction < 0 ? 0 : steps);
                    bar->setValue(qRound(fraction * steps));
                    bar->show();
                }
            });
    connect(&link, &WorkerLink::ended, this, [=, &link] {
        if (std::none_of(channels.begin(), channels.end(),
                         [&](Channel c) { return link.busy(c); })) {
            label->clear();
            bar->hide();
        }
    });
}

} // namespace headway
