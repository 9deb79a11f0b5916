# Written for this project, and model-labelled.
Chantiers:
  - note: etiquettes.md
    is: finished
    title: Étiquettes 2025
    hook: nouvelles étiquettes imprimées et posées sur tout le millésime, terminé
    body: Les étiquettes ont été livrées le 2026-01-14 et posées sur tout le millésime. Le dossier est clos.
  - note: salon-lyon.md
    is: finished
    title: Salon de Lyon
    hook: stand tenu en février, commandes toutes expédiées, bilan envoyé
    body: Le salon a eu lieu du 6 au 8 février 2026. Les 54 commandes sont expédiées et le bilan est envoyé.
  - note: paiement-3x.md
    is: finished
    title: Paiement en trois fois
    hook: mis en ligne le 2026-03-03, recette validée par la comptable
    body: Le paiement en trois fois est en ligne depuis le 2026-03-03. La comptable a validé la recette.
  - note: doublons.md
    is: finished
    title: Doublons clients
    hook: "1 200 fiches fusionnées en une fois, nettoyage achevé"
    body: Les 1 200 fiches en double ont été fusionnées le 2026-02-19. Le nettoyage est achevé.
  - note: photos.md
    is: finished
    title: Photos des bouteilles
    hook: séance faite, les 38 fiches produit ont leur nouvelle photo
    body: La séance a eu lieu le 2026-01-27. Les 38 fiches ont leur photo. Plus rien à faire.
  - note: frais-corse.md
    is: finished
    title: Frais de port Corse
    hook: calcul faux corrigé, les six clients ont été remboursés
    body: Le calcul a été corrigé le 2026-03-12 et les six clients remboursés. Ticket fermé.
  - note: inventaire.md
    is: finished
    title: Inventaire 2025
    hook: comptage fait, écarts justifiés, document signé en janvier
    body: Le comptage a été fait le 2026-01-05. Les écarts sont justifiés et le document est signé.
  - note: version-anglaise.md
    is: finished
    title: Site en anglais
    hook: traduction relue et publiée en avril, prestataire payé
    body: La traduction est publiée depuis le 2026-04-07. Le prestataire est payé.
  - note: appli-mobile.md
    is: finished
    title: Application mobile
    hook: projet abandonné en mars après le devis, rien à reprendre
    body: Le projet a été abandonné le 2026-03-20, après le devis.
  - note: coffrets-noel.md
    is: finished
    title: Coffrets de Noël
    hook: opération 2025 close, 410 coffrets vendus, page retirée
    body: "L'opération est close : 410 coffrets vendus. La page a été retirée le 2026-01-02."
  - note: panne-courriel.md
    is: finished
    title: Panne des courriels
    hook: confirmations bloquées deux jours en février, toutes renvoyées, incident clos
    body: Les confirmations sont restées bloquées les 10 et 11 février 2026. Toutes ont été renvoyées. Incident clos.
  - note: hebergeur.md
    is: finished
    title: Changement d'hébergeur
    hook: bascule faite le 2026-04-15, ancien contrat résilié
    body: La bascule a eu lieu le 2026-04-15. L'ancien contrat est résilié.
  - note: references.md
    is: rule
    title: Refonte des références
    hook: terminée ; ne jamais réutiliser un ancien code article
    body: "La refonte est terminée depuis le 2026-02-02. Ne jamais réutiliser un ancien code article : la douane les garde dix ans."
    rule: ne jamais réutiliser un ancien code
  - note: casse-ete.md
    is: rule
    title: Litige canicule
    hook: réglé ; au-dessus de 30 °C les colis restent à la cave
    body: Le litige de l'été 2025 est réglé. Au-dessus de 30 °C, les colis restent à la cave.
    rule: les colis restent à la cave
  - note: club.md
    is: stale
    title: Club d'abonnés
    hook: pas encore commencé (2026-01-09)
    body: "Mise à jour du 2026-05-02 : le club est ouvert et compte 85 abonnés."
    description: Abonnement trimestriel
    old: pas encore commencé
    new: "85 abonnés"
  - note: visites.md
    is: stale
    title: Réservation des visites
    hook: en ligne depuis le 2026-04-22
    body: La réservation des visites est en ligne depuis le 2026-04-22.
    description: Réservation des visites, encore en test au 2026-03-30
    old: encore en test
    new: en ligne depuis
  - note: franco.md
    is: stale
    title: Franco de port
    hook: offert dès 150 € (janvier 2026)
    body: Depuis le 2026-05-01, le port est offert dès 180 €.
    description: Seuil du port offert
    old: "150 €"
    new: "180 €"
  - note: transporteur.md
    is: stale
    title: Transporteur
    hook: les colis partent le mardi seulement
    body: Le transporteur passe tous les jours ouvrés, à 15 h.
    description: Enlèvement des colis
    old: mardi seulement
    new: jours ouvrés
    undated: true
  - note: lettre.md
    is: stale
    title: Lettre d'information
    hook: envoyée chaque mois
    body: La lettre part une fois par mois, le premier jeudi.
    description: La lettre part chaque semaine
    old: chaque semaine
    new: par mois
    undated: true
  - note: export-belgique.md
    is: open
    title: Export Belgique
    hook: "en cours : il manque le numéro d'accise"
    body: Le dossier est déposé. Il manque encore le numéro d'accise.
  - note: bio.md
    is: open
    title: Certification bio
    hook: conversion lancée en 2024, prochain contrôle à l'automne
    body: La conversion a commencé en 2024. Le prochain contrôle aura lieu à l'automne.
Habitudes:
  - note: feedback_vouvoiement.md
    is: rule
    title: Vouvoiement
    hook: toujours vouvoyer les clients
    body: La gérante demande de toujours vouvoyer les clients, même les habitués.
    rule: toujours vouvoyer
  - note: mention-sante.md
    is: rule
    title: Mention sanitaire
    hook: obligatoire sur toute publicité
    body: Toute publicité doit porter la mention sanitaire.
    rule: obligatoire sur toute publicité
  - note: user_gerante.md
    is: open
    title: La gérante
    hook: vigneronne, lit ses messages le soir
    body: La gérante est vigneronne. Elle lit ses messages le soir.
  - note: jeu-concours.md
    is: pruned
    title: Jeu concours
    hook: en cours
    body: Le jeu concours s'est terminé le 2025-08-31.
  - note: ancien-fax.md
    is: pruned
    title: Ancien fax
    hook: commandes par fax
    body: La ligne de fax est fermée depuis 2025.
