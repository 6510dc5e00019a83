#include "widgets/panels/welcome_panel.h"

#include "widgets/controls/rows.h"

#include <QPushButton>

namespace headway {

WelcomePanel::WelcomePanel()
    : m_plan(plainLabel()),
      m_probe(
          emboldened(named(new QPushButton, tr("Start"),
                           tr("Download the model if need be, and fit a probe on every head")))),
      m_data(named(new QPushButton(tr("Use your own data…")), tr("Own data"),
                   tr("A table of texts and labels, or of questions and answers"))),
      m_example(named(new QPushButton(tr("Open the example")), tr("Example"),
                      tr("Look at finished results. This needs no model and no network"))),
      m_reopen(named(new QPushButton(tr("Reopen the last session")), tr("Reopen"), {})) {
    auto* title = emboldened(plainLabel(tr("Which heads know the truth?")));
    QFont large = title->font();
    large.setPointSizeF(font().pointSizeF() * 1.9);
    title->setFont(large);
    auto* steps =
        plainLabel(tr("1.  Probe: see how well each attention head tells true from false.\n"
                      "2.  Click a head to see its examples.\n"
                      "3.  Ask a question, and drag α to steer the answer."));
    m_plan->setWordWrap(true);
    m_plan->setAlignment(Qt::AlignTop);
    m_plan->setFixedSize(fontMetrics().averageCharWidth() * 90, fontMetrics().lineSpacing() * 5);

    auto* buttons = new QHBoxLayout;
    for (QPushButton* button : {m_probe, m_data, m_example, m_reopen}) {
        button->setMinimumSize(fontMetrics().averageCharWidth() * 26,
                               fontMetrics().height() * 2 + 4);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    auto* column = new QVBoxLayout;
    column->setSpacing(18);
    column->addStretch(2);
    column->addWidget(title);
    column->addWidget(steps);
    column->addLayout(buttons);
    column->addWidget(m_plan);
    column->addStretch(3);
    auto* centred = new QHBoxLayout(this);
    centred->addStretch(1);
    centred->addLayout(column);
    centred->addStretch(1);

    connect(m_probe, &QPushButton::clicked, this, &WelcomePanel::probeRequested);
    connect(m_data, &QPushButton::clicked, this, &WelcomePanel::dataRequested);
    connect(m_example, &QPushButton::clicked, this, &WelcomePanel::exampleRequested);
    connect(m_reopen, &QPushButton::clicked, this,
            [this] { emit sessionRequested(m_lastSession); });
    setFocusProxy(m_probe);
    setProbing(false);
    setLastSession({});
}

void WelcomePanel::setPlan(const QString& plan) {
    m_plan->setText(plan);
}

void WelcomePanel::setProbing(bool probing) {
    m_probe->setText(probing ? tr("Probing…") : tr("Probe this model"));
    for (QPushButton* button : {m_probe, m_data, m_example, m_reopen}) {
        button->setEnabled(!probing);
    }
}

void WelcomePanel::setLastSession(const QString& file) {
    m_lastSession = file;
    m_reopen->setVisible(!file.isEmpty());
    m_reopen->setToolTip(plainTooltip(file));
}

} // namespace headway
