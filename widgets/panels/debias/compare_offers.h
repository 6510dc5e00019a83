#pragma once

#include <QWidget>

namespace headway {

/// Buttons that put a new model beside its base.
class CompareOffers : public QWidget {
    Q_OBJECT
public:
    CompareOffers();

    /// The base model, then the new one.
    void setModels(const QStringList& models) { m_models = models; }

signals:
    void benchmarksRequested(const QStringList& models);
    void embeddingsRequested(const QStringList& models);

private:
    QStringList m_models;
};

} // namespace headway
